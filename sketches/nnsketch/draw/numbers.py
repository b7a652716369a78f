"""Numbers as people read them."""

from math import ceil, floor, isfinite, log10


def plain(value: float, digits: int = 3) -> str:
    """
    >>> plain(0.12345), plain(12000), plain(-3.0), plain(2e-6)
    ('0.123', '12,000', '−3', '0.000002')
    """
    if not isfinite(value):
        return "overflow"
    if value and not 1e-6 <= abs(value) < 1e10:
        return f"{value:.1e}".replace("-", "−")
    decimals = max(0, digits - 1 - floor(log10(abs(value)))) if value else 0
    words = f"{value + 0.0:,.{decimals}f}"
    return (words.rstrip("0").rstrip(".") if decimals else words).replace("-", "−")


def signed(value: float, decimals: int = 2) -> str:
    """With its sign, and of a width that holds still as it changes."""
    if not isfinite(value):
        return "overflow"
    return format(value + 0.0, f"+.{decimals}f" if abs(value) < 1e4 else "+.0e").replace("-", "−")


def percent(share: float, decimals: int = 1) -> str:
    """Never 0% or 100%, unless it is so.

    >>> percent(1 / 3), percent(1 / 3, 0), percent(0.996, 0), percent(1e-4), percent(0.9999)
    ('33.3%', '33%', '99.6%', '<0.1%', '>99.9%')
    """
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    words = f"{share:.{decimals if 0.01 <= share <= 0.99 else 1}%}"
    return words.replace(".0%", "%").replace("-", "−")


def short(value: float, largest: float = 0) -> str:
    """For an axis: 2,500 stays, but is 2.5k if the axis goes on to 10,000."""
    for size, unit in ((1e6, "M"), (1e3, "k")):
        if value and max(size, 1e4) <= max(abs(value), largest) < 1e10:
            return plain(value / size, 10) + unit
    return plain(value, 10)


def ticks(low: float, high: float, most: float, whole: bool = False) -> list[float]:
    """Round values from `low` to `high`: about `most` of them, or fewer.

    >>> ticks(0, 1, 3), ticks(0, 3, 9, whole=True)
    ([0.0, 0.5, 1.0], [0.0, 1.0, 2.0, 3.0])
    """
    rough = max((high - low) / max(most, 1), 1.0 if whole else 1e-300)
    power = 10.0 ** floor(log10(rough))
    gap = next(power * size for size in (1, 2, 5, 10) if power * size >= rough * 0.999)
    return [count * gap for count in range(ceil(low / gap - 1e-9), floor(high / gap + 1e-9) + 1)]
