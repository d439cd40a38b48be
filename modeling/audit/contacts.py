"""E-mail addresses and phone numbers in anything that an export publishes."""

from collections import Counter
from collections.abc import Iterator

from modeling.audit import texts
from modeling.audit.contact_patterns import EMAIL, PHONE, Contact, emails, find
from modeling.audit.findings import Case, Finding, Place, Verdict, excerpt
from modeling.examples import Example
from modeling.formats.names import counted

_MOST_CASES = 100  # Each one needs mending, so a few would not do.
_LEAD_IN = 80
_ADVICE = (
    "Exports publish text as it is. Read each one: a company's help line may stay, but a person's "
    "details should not. Remove those examples, then freeze again."
)


class Contacts:
    def __init__(self) -> None:
        self._kinds: Counter[str] = Counter()
        self._read = self._affected = 0
        self._cases: list[Case] = []

    def add(self, example: Example) -> None:
        self._read += 1
        found = [(where, text, contacts) for where, text, contacts in _search(example) if contacts]
        self._affected += bool(found)
        for where, text, contacts in found:
            self._kinds.update(contact.kind for contact in contacts)
            if len(self._cases) < _MOST_CASES:
                start = text.rfind(" ", 0, max(contacts[0].start - _LEAD_IN, 0)) + 1
                self._cases.append(Case(Place.of(example), where, excerpt(text, start=start)))

    def finding(self) -> Finding:
        check = ("contacts", "E-mail addresses and phone numbers")
        if not self._read:
            return Finding(*check, Verdict.UNKNOWN, "There is no text to read.")
        read = counted(self._read, "example")
        if not self._affected:
            return Finding(*check, Verdict.FINE, f"None was found in {read}.", count=0)
        sentence = (
            f"Found {counted(self._kinds[EMAIL], EMAIL, f'{EMAIL}es')} and "
            f"{counted(self._kinds[PHONE], PHONE)} in {self._affected:,} of {read}."
        )
        advice = _ADVICE
        if len(self._cases) == _MOST_CASES:
            advice += f" Only the first {_MOST_CASES} texts are listed."
        cases = tuple(self._cases)
        return Finding(*check, Verdict.PROBLEM, sentence, advice, cases, count=self._kinds.total())


def _search(example: Example) -> Iterator[tuple[str, str, list[Contact]]]:
    seen = set()  # A question comes again with each of its answers.
    for where, text in _prose(example):
        if text and text not in seen:
            seen.add(text)
            yield where, text, find(text)
    # An id may well look like a phone number, but an address is an address.
    for source in example.sources:
        ids = "\n".join([source.id, *(passage.id for passage in source.passages)])
        yield "ids", ids, list(emails(ids))


def _prose(example: Example) -> Iterator[tuple[str, str]]:
    for source in example.sources:
        yield "name", source.name
        yield "region or category", source.region
    for where, passage in texts.passages(example):
        yield f"question of {where}", passage.question
        yield where, passage.text
        for rewrite in passage.rewrites:
            yield f"rewrite of {where}", rewrite.text
    yield "raw summary", example.raw_summary
    for where, _, text in texts.references(example):
        yield where, text
