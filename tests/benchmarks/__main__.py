"""The benchmarks: `uv run --group peers tests/benchmarks [PART ...]`. They run on Linux."""

import os
import sys
from importlib import import_module
from pathlib import Path

PARTS = {
    "peers": "peers",
    "views": "frames",
    "large": "frames",
    "launch": "frames",
    "keys": "keys",
    "verdicts": "sentences",
    "handwriting": "handwriting",
    "real_digits": "handwriting",
    "pad": "handwriting",
    "maps": "maps",
    "map_views": "maps",
    "map_answers": "maps",
    "tables": "tables",
    "table_scores": "tables",
    "features": "features",
    "films": "sharing",
    "marking": "sharing",
    "endurance": "features",
}

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the command line sets it, and faster for the peers
sys.path[0] = str(Path(__file__).parent.parent)
for part in sys.argv[1:] or PARTS:
    print(f"\n{part}")
    getattr(import_module(f"benchmarks.{PARTS[part]}"), part)()
