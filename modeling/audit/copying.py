"""References that were copied from their source, not written."""

from modeling.audit import texts
from modeling.audit.findings import MOST_CASES, Case, Finding, Place, Verdict, excerpt
from modeling.examples import Example
from modeling.formats.names import counted
from modeling.parts import Part

RUN = 5  # words in a row
COPIED_PERCENT = 90  # of a reference's words
FEWEST_WORDS = 12  # A shorter reference can match by chance.
TOLERATED_PERCENT = 1  # of the references
_ADVICE = (
    "A copied reference rewards systems that copy. Have these written again, "
    "or say in the dataset's description that its references are extracts."
)


class Copying:
    def __init__(self) -> None:
        self._checked = self._copied = 0
        self._cases: list[Case] = []

    def add(self, example: Example) -> None:
        sources: dict[Part, str] = {}
        for where, part, text in texts.references(example):
            words = texts.normalised(text).split()
            if len(words) < FEWEST_WORDS:
                continue
            self._checked += 1
            if part not in sources:
                sources[part] = _source_of(example, part)
            if _is_copy(words, sources[part]):
                self._copied += 1
                if len(self._cases) < MOST_CASES:
                    self._cases.append(Case(Place.of(example), where, excerpt(text)))

    def finding(self) -> Finding:
        check = ("copying", "References that copy their source")
        if not self._checked:
            return Finding(*check, Verdict.UNKNOWN, f"No reference has {FEWEST_WORDS} words.")
        percent = 100 * self._copied / self._checked
        how_many = f"{self._copied:,} ({percent:.1f}%)" if self._copied else "none"
        sentence = (
            f"Of {counted(self._checked, 'reference')} of {FEWEST_WORDS} words or more, {how_many} "
            f"took {COPIED_PERCENT}% or more of the wording straight from the source."
        )
        verdict = Verdict.PROBLEM if percent > TOLERATED_PERCENT else Verdict.FINE
        advice = _ADVICE if verdict == Verdict.PROBLEM else ""
        return Finding(*check, verdict, sentence, advice, tuple(self._cases), count=self._copied)


def _source_of(example: Example, part: Part) -> str:
    passages = [p for source in part.pick(example.sources) for p in source.passages]
    pieces = [texts.normalised(text) for p in passages for text in (p.question, p.text) if text]
    return f" {' '.join(pieces)} "


def _is_copy(words: list[str], source: str) -> bool:
    """Say whether enough of the words lie in runs that the source has too."""
    spare = len(words) * (100 - COPIED_PERCENT) // 100
    covered_until = 0
    for start in range(len(words)):
        run = words[start : start + RUN]
        if len(run) == RUN and f" {' '.join(run)} " in source:
            covered_until = start + RUN
        elif start >= covered_until and (spare := spare - 1) < 0:
            return False  # Most references end here after a few words.
    return True
