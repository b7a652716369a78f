"""How often "stuck" is wrong and how often advice helps, over many runs, short and long."""

from itertools import chain

import numpy as np

import advice
from benchmarks.measuring import row


def verdicts():
    cases = chain(advice.cases(400, seed=2), advice.cases(200, seed=3, patience=8))
    refuted, helped = advice.study(cases)
    for cause, solved in sorted(refuted.items()):
        row(f"“{cause}”, but later solved", f"{sum(solved)} of {len(solved)}")
    overall = np.concatenate(list(refuted.values()))
    row("all of those", f"{overall.sum()} of {len(overall)}", overall.mean() <= 0.1)
    for kind, helps in sorted(helped.items()):
        row(f"advice helps, {kind}", f"{sum(helps)} of {len(helps)}", np.mean(helps) >= 0.8)
