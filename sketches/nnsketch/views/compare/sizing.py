"""How large a sweep the window takes on, and when it is measured."""

from nn_core.runs.sweep import Grid
from nnsketch.draw.numbers import ticks

BUDGET = 6e9  # numbers to work out: 10 to 20 seconds on two cores
START_COUNTS = (200, 100, 64, 32, 16, 8)
FAIR_STARTS, MOST_NETS, MOST_STOPS = 32, 16_384, 101
ROUND_STEPS = [digit * 10**power for power in range(6) for digit in (1, 2, 5)]


def affordable(grid: Grid, steps: int) -> tuple[int, int]:
    """Starts and steps. Steps give way first, down to a quarter; then starts; then steps again."""
    counts = [count for count in START_COUNTS if count * len(grid.values) <= MOST_NETS]
    lengths = [steps, *(length for length in ROUND_STEPS[::-1] if 10 <= length < steps)]
    long = [length for length in lengths if 4 * length >= steps]
    sizes = [(count, length) for length in long for count in counts if count >= FAIR_STARTS]
    sizes += [(count, long[-1]) for count in counts]
    sizes += [(START_COUNTS[-1], length) for length in lengths[len(long) - 1 :]]
    return next((size for size in sizes if grid.work(*size) <= BUDGET), sizes[-1])


def stops_to(steps: int) -> list[int]:
    """Evenly spaced, with more at the start so that a first picture comes soon.

    >>> stops_to(2000)[:8]
    [0, 1, 2, 5, 10, 20, 40, 60]
    """
    even = [int(stop) for stop in ticks(1, steps, MOST_STOPS, whole=True)]
    return sorted({0, *(stop for stop in ROUND_STEPS if stop < even[0]), *even, steps})
