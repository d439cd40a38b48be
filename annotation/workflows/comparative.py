"""CoCoTrip's two stages (Iso et al. 2022, appendix B)."""

from annotation.aspects.definitions import add_default_aspects
from annotation.models import Item, Sentence
from annotation.task_types.base import Results
from annotation.workflows.base import StageDefaults, Words, Workflow
from modeling.examples import PAIR_PARTS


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
            options={"max_sentences": 20},
        ),
        StageDefaults(
            key="write",
            name="Summary writing",
            task_type="summary_writing",
            overlap=3,
            lease_minutes=120,
            options={"max_words": 75},
        ),
    ),
    set_up=add_default_aspects,
    is_ready=is_ready,
    finish=finish,
)
