"""What a judge sees of a planned screen."""

from annotation.task_types.base import Json
from benchmark.studies.design import Design, Method
from benchmark.studies.planning import Screen
from benchmark.task_types.best_worst import BestWorst
from benchmark.task_types.grades import ContentOverlap, ContentSupport, Ratings
from modeling import evidence
from modeling.examples import Example, Passage
from modeling.parts import Part, parts_of
from modeling.qa.shuffling import shuffled
from modeling.text import sentences

RETRIEVED_A_SENTENCE = 3
# By part, the sentences that the project's labels chose on each of the part's entities.
Labelled = dict[str, list[list[str]]]


def payload(screen: Screen, design: Design, labelled: Labelled) -> Json:
    example, part, text = screen.case.example, screen.part, screen.text(screen.shown[0])
    # The published order of QA pairs shows which of them a reference was written from.
    example = shuffled(example) if example.is_product else example
    common = {"subject": subject(part), "sources": _sources(example, part)}
    match screen.method:
        case Method.BEST_WORST:
            return common | BestWorst.screen(list(map(screen.text, screen.shown)), design.criteria)
        case Method.RATINGS:
            return common | Ratings.screen(text)
        case Method.SUPPORT:
            chosen = labelled.get(part.key)
            lists = chosen if chosen and any(chosen) else _retrieved(example, part, text)
            found = [
                {"title": _title(example, at), "texts": texts}
                for at, texts in zip(part.positions, lists, strict=True)
            ]
            return (
                common
                | ContentSupport.screen(text)
                | {"evidence": found, "needs_both": len(found) > 1}
            )
    others = [
        {"title": subject(other), "texts": sentences(screen.text(screen.shown[0], other.key))}
        for other in parts_of(example.sources)
        if other != part
    ]
    return {"subject": subject(part), "evidence": others} | ContentOverlap.screen(text)


def subject(part: Part) -> str:
    """Entities go by a letter: their names and ids would let a judge look the summaries up."""
    return {
        "a": "What sets entity A apart from entity B",
        "b": "What sets entity B apart from entity A",
        "common": "What entities A and B have in common",
    }.get(part.key, "What a product's questions and answers say")


def _title(example: Example, position: int) -> str:
    return "Questions and answers" if example.is_product else f"Reviews of entity {'AB'[position]}"


def _as_read(passage: Passage) -> str:
    return f"Q: {passage.question}\nA: {passage.text}" if passage.question else passage.text


def _sources(example: Example, part: Part) -> list[Json]:
    """A contrastive summary is judged against both entities, its own first."""
    positions = sorted(range(len(example.sources)), key=lambda at: at not in part.positions)
    return [
        {"title": _title(example, at), "texts": list(map(_as_read, example.sources[at].passages))}
        for at in positions
        if example.sources[at].passages
    ]


def _retrieved(example: Example, part: Part, summary: str) -> list[list[str]]:
    found = []
    for source in part.pick(example.sources):
        pool = [sentence.text for sentence in evidence.source_sentences(source.passages)]
        ranked = evidence.retrieve(sentences(summary), pool, k=RETRIEVED_A_SENTENCE)
        found.append(list(dict.fromkeys(pool[index] for best in ranked for index, _ in best)))
    return found
