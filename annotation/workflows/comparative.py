"""CoCoTrip's two stages (Iso et al. 2022, appendix B)."""

from annotation.aspects.definitions import add_default_aspects
from annotation.models import Item, Sentence
from annotation.task_types.base import Results
from annotation.workflows.base import StageDefaults, Words, Workflow
from modeling.examples import PAIR_PARTS

LABELLING_GUIDELINES = """\
Compare each sentence on the left with the other side's sentences on the right.

Common: at least one opinion in the sentence is also given on the other side. \
"The staff were lovely" and "Reception was very kind" are common.

Contrastive: the other side does not give this opinion, or gives the opposite one. \
"The room was tiny" is contrastive beside "A huge room". So is a sentence with no opinion in it.

Judge the meaning, not the words. If a sentence is unclear alone, open its review."""

WRITING_GUIDELINES = """\
You write three summaries of one pair, an aspect at a time. Your pieces are joined in order.

Contrastive: what reviewers say of one side and not of the other. Write about that side alone, \
without naming or comparing with the other.

Common: what reviewers say of both sides.

Use your own words and whole sentences, in the third person, and add nothing that the reviews do \
not say. The sentences were sorted by other people: cross out any that is misplaced or beside \
the point. If nothing is worth saying, tick the box under the text."""


def finish(item: Item, results: Results) -> None:
    written = results["write"]
    item.references = {part: [text for w in written for text in w[part]] for part in PAIR_PARTS}


def is_ready(item: Item) -> bool:
    return not Sentence.objects.filter(side__item=item, aspect=None).exists()


COMPARATIVE = Workflow(
    key="comparative",
    name="Comparative summaries of two entities",
    words=Words(
        item="pair", entity="entity", entities="entities", document="review", group="region"
    ),
    tabs=(("pairs", "Pairs"), ("aspects", "Aspects")),
    item_page="pair",
    stages=(
        StageDefaults(
            key="label",
            name="Sentence labelling",
            task_type="sentence_labelling",
            overlap=3,
            lease_minutes=30,
            guidelines=LABELLING_GUIDELINES,
            options={"max_sentences": 20},
        ),
        StageDefaults(
            key="write",
            name="Summary writing",
            task_type="summary_writing",
            overlap=3,
            lease_minutes=120,
            guidelines=WRITING_GUIDELINES,
            options={"max_words": 75},
        ),
    ),
    set_up=add_default_aspects,
    is_ready=is_ready,
    finish=finish,
)
