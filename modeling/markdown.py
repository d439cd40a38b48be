"""Users' text in Markdown."""

import re
from collections.abc import Iterable

_MARKUP = re.compile(r"([\\`*_\[\]<>&#|~$!])")


def escape(text: str) -> str:
    """Keep a user's text as text: on one line, where it can start no block, and with no markup."""
    return _MARKUP.sub(r"\\\1", " ".join(text.split()))


def grid(head: list[str], rows: Iterable[Iterable[str]]) -> str:
    """Lay out cells that are Markdown already."""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [head, ["---"] * len(head), *rows])
