"""Users' text in LaTeX."""

import unicodedata

# Systems are often named by their hyperparameters, and pdfLaTeX knows Greek only as mathematics.
_GREEK = {
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
}
_SPECIAL = {
    **{
        letter: f"$\\{name.lower() if letter.islower() else name.capitalize()}$"
        for letter, name in _GREEK.items()
    },
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the \\ that ends a row, these would be read as its argument or its star.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    # The marks of result tables, which pdfLaTeX lacks or takes from a bitmap font.
    "≈": r"$\approx$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "†": r"$\dagger$",
    "‡": r"$\ddagger$",
}


def escape(text: str) -> str:
    """Return text that prints as itself, on one line."""
    return " ".join(text.split()).translate(str.maketrans(_SPECIAL))
