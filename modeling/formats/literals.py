"""Lines of Python literals, as Amazon QA has them. They are parsed, and never run."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from modeling.errors import InputError
from modeling.formats import delimited, limits
from modeling.formats.files import File
from modeling.formats.objects import Objects, Placed, checked

_START = re.compile(r"""\s*\{\s*u?'(?:asin|questions?|answer|\w+T(?:ype|ime))'\s*:""")


def is_literals(file: File, encoding: str) -> bool:
    with file.text(encoding) as text:
        return bool(_START.match(text.read(200)))


def read(file: File, encoding: str) -> Objects:
    return Objects.of(file, _lines(file, encoding))


def _lines(file: File, encoding: str) -> Iterator[Placed]:
    with file.text(encoding) as text:
        lines = delimited.lines(file.name, text, limits.MAX_LITERAL_CHARACTERS)
        for number, line in enumerate(lines, 1):
            if line := line.strip():
                place = f"{file.name}, line {number}"
                yield checked(place, _parse(place, line))


def _parse(place: str, line: str) -> Any:
    try:
        return ast.literal_eval(line)
    except SyntaxError as error:
        cause = error.msg.partition(" (detected")[0]
    except (ValueError, TypeError, OverflowError):
        cause = "it holds more than texts, numbers, lists and dictionaries"
    except (MemoryError, RecursionError):  # the parser's words for too deep
        cause = "it is nested too deeply"
    raise InputError(f"{place}: this is not a Python literal ({cause}).")
