"""The whole audit: one pass over the examples, then the ROUGE checks on a sample of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random

from modeling.audit import baselines, position, sample
from modeling.audit.contacts import Contacts
from modeling.audit.copying import Copying
from modeling.audit.duplicates import Duplicates
from modeling.audit.findings import Finding
from modeling.examples import Example
from modeling.progress import Progress, silent


@dataclass(frozen=True)
class Audit:
    examples: int
    sampled: int
    seed: int
    findings: list[Finding]


def audit(examples: Iterable[Example], *, seed: int = 0, progress: Progress = silent) -> Audit:
    duplicates, copying, contacts = Duplicates(), Copying(), Contacts()
    total = 0

    def read() -> Iterator[Example]:
        nonlocal total
        for example in examples:
            progress(total, None, "Auditing the text")
            total += 1
            for check in (duplicates, copying, contacts):
                check.add(example)
            yield example

    drawn = sample.draw(read(), seed)
    scored = _scored(drawn, Random(f"audit {seed}"), progress)
    findings = [duplicates.finding(), *scored, copying.finding(), contacts.finding()]
    return Audit(total, len(drawn), seed, findings)


def _scored(examples: list[Example], rng: Random, progress: Progress) -> Iterator[Finding]:
    progress(0, 3, "Auditing order and baselines")
    groups = sample.by_kind(examples, rng)
    is_qa = any(example.is_product for example in examples)
    if is_qa:
        yield position.first_answers(groups, rng)
    progress(1, 3, "Auditing order and baselines")
    yield position.leading_passages(groups, rng, is_qa=is_qa)
    progress(2, 3, "Auditing order and baselines")
    yield baselines.trivial_baselines(groups)
