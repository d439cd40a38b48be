"""CoQASum's three steps (Hsu et al. 2022, section 3.1)."""

from annotation.qa.enrichment import finish
from annotation.workflows.base import StageDefaults, Words, Workflow

REWRITING_GUIDELINES = """\
Turn a question and its answer into one or two statements that make sense alone.

"Does it fit a 15 inch laptop?" and "Yes, easily" become "The sleeve easily fits a 15 inch laptop."

Name the thing ("The sleeve", "The product") and do not open with "It". Say what the question \
was about. Leave out "yes", "no", "I" and "we". Keep every number, unit and "not" that matters, \
and add nothing of your own.

The checks under the box are advice: if one is wrong, submit anyway. People whose rewrites keep \
failing them are stopped until the project's lead has had a look.

If the answer does not answer the question, or says nothing about the product, mark the pair as \
unusable."""

SUMMARY_GUIDELINES = """\
The box starts with statements that different people wrote, one for each question and answer. Make \
them one fluent, concise summary.

Put related points together, say each thing once, and mend the grammar. Keep every point, and add \
nothing that the answers do not say. If a statement misreads its answer, follow the answer.

The warnings are advice. You can submit past them."""

VALIDATION_GUIDELINES = """\
A summary was written from a few questions. Here you see one of them, and others that may ask the \
same thing.

Accept a question if it asks about the same thing as the first, so that the summary covers it too. \
"Is there a warranty?" and "How long is it guaranteed?" are the same.

Reject it if it only shares words or a topic. "Does it work with Windows?" and "Does it work with \
a Mac?" are different. An accepted question brings all its answers into the dataset."""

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
            guidelines=REWRITING_GUIDELINES,
        ),
        StageDefaults(
            key="summarize",
            name="Summary writing",
            task_type="summary_polishing",
            overlap=1,
            lease_minutes=60,
            guidelines=SUMMARY_GUIDELINES,
            is_for_writers=True,
        ),
        StageDefaults(
            key="validate",
            name="Question matching",
            task_type="question_matching",
            overlap=3,
            lease_minutes=15,
            guidelines=VALIDATION_GUIDELINES,
        ),
    ),
    finish=finish,
)
