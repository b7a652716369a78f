"""The one error that is the user's to fix."""

MEMORY_LIMIT = 2_000_000_000


class InputError(ValueError):
    """A bad setting or file. The message is a sentence with the cause and the remedy."""


def require_memory(needed: float, remedy: str) -> None:
    """Refuse work that would need more than 2 GB, before any of it is allocated."""
    if needed > MEMORY_LIMIT:
        raise InputError(
            f"These settings would need {needed / 1e9:,.1f} GB, over the limit of 2 GB: {remedy}."
        )
