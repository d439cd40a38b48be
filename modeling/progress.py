"""How long work reports on itself, whether a job, a progress bar or nobody is listening."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, done: int, total: int | None, note: str = "") -> None:
        """Report a position. This may raise to cancel the work, so let exceptions through."""


def silent(done: int, total: int | None, note: str = "") -> None:
    """Report to nobody."""
