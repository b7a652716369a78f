"""When training is measured."""

DENSE_STEPS = 1000
SPARSE_GAP = 100
STRETCH = 25  # steps between saved checkpoints: too few for a rounding error to grow large
# Spacings for thinning records. Each divides the next, so thinning again loses no even spread.
RUNGS = (1, 5, STRETCH, *(SPARSE_GAP * 2**power for power in range(40)))


def next_test(step: int) -> int:
    """Solved is tested at every step to 1,000, then at every 100th."""
    return step + 1 if step < DENSE_STEPS else (step // SPARSE_GAP + 1) * SPARSE_GAP


def is_test(step: int) -> bool:
    return next_test(step - 1) == step


def milestone(step: int) -> int:
    """The step that progress is judged against: a rung, at least a third of the run ago."""
    return max((rung for rung in RUNGS if 3 * rung <= 2 * step), default=0)
