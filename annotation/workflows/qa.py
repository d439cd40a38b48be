"""CoQASum's three steps (Hsu et al. 2022, section 3.1)."""

from annotation.qa.enrichment import finish
from annotation.workflows.base import StageDefaults, Words, Workflow

QA = Workflow(
    key="qa",
    name="Summaries of a product's questions and answers",
    words=Words(
        item="product", entity="product", entities="products", document="QA pair", group="category"
    ),
    tabs=(("seeds", "Products"),),
    item_page="product",
    stages=(
        StageDefaults(
            key="rewrite",
            name="Rewriting",
            task_type="qa_rewriting",
            overlap=3,
            lease_minutes=15,
        ),
        StageDefaults(
            key="summarize",
            name="Summary writing",
            task_type="summary_polishing",
            overlap=1,
            lease_minutes=60,
            is_for_writers=True,
        ),
        StageDefaults(
            key="validate",
            name="Question matching",
            task_type="question_matching",
            overlap=3,
            lease_minutes=15,
        ),
    ),
    finish=finish,
)
