"""Users' text in a spreadsheet."""

import re

# Narrower than the usual rule, which would also alter "-5" and "- nice pool".
_FORMULA = re.compile(r"\s*(?:=|[-+@].*?[\w'][(|])", re.DOTALL)
_STARTS_FORMULA = re.compile(r"\s|[-+=@'－＋＝＠]")
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# 007, 12e345, 1-2, 5pm, march1, true and #N/A all come back from a spreadsheet as something else.
_IS_CONVERTED = re.compile(
    rf"(?=.*\d)[\W\d]*(?:e|t|[ap]m?|(?:{_MONTHS})[a-z]*)?[\W\d]*|true|false|#.*", re.IGNORECASE
)


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running a cell."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def as_name(cell: str) -> str:
    """Keep a spreadsheet from running a name or an id, or reading it as a number or a date."""
    return f"'{cell}" if _STARTS_FORMULA.match(cell) or _IS_CONVERTED.fullmatch(cell) else cell
