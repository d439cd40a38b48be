"""Users' text in a spreadsheet."""

import re

# Narrower than the usual rule, which would also alter "-5" and "- nice pool".
_FORMULA = re.compile(r"\s*(?:=|[-+@].*?[\w'][(|])", re.DOTALL)


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell."""
    return f"'{cell}" if _FORMULA.match(cell) else cell
