"""Small products for tests, with model-written text."""

from hypothesis import strategies as st

from modeling.examples import Example, Origin, Passage, Rewrite, Source

REWRITES = (
    Rewrite("Yes it fits.", 2, False, "annotator-1"),
    Rewrite("The sleeve fits a laptop.", 0, True, "annotator-2"),
    Rewrite("It fits a laptop.", 1.5, False, "annotator-3"),
)
LABELLED = (
    Passage("7", "Yes, easily.", "Does a laptop fit?", "3", "yes/no", Origin.SEED, REWRITES),
    Passage("8", "Mine fits.", "Does a laptop fit?", "3", "yes/no", Origin.SAME_QUESTION),
    Passage("9", "Up to 15 inches.", "What size fits?", "4", "", Origin.SIMILAR_QUESTION),
)


def unlabelled(*pairs):
    return tuple(
        Passage(f"a{number}", answer, question, "q")
        for number, (question, answer) in enumerate(pairs)
    )


def product(key="B01", passages=LABELLED, split="test", *, category="Bags", raw="", summary=()):
    return Example((Source(key, "", category, passages),), {"summary": tuple(summary)}, split, raw)


# Few texts, so that questions repeat and whole pairs do too.
any_passages = st.lists(
    st.builds(
        Passage,
        id=st.sampled_from("123"),
        text=st.sampled_from(["Yes.", "No.", "It is red.", "It is big and red."]),
        question=st.sampled_from(["Is it red?", "is it red", "How big is it?", "???"]),
        question_id=st.sampled_from("12"),
        origin=st.sampled_from(Origin),
        rewrites=st.sampled_from([(), REWRITES]),
    ),
    max_size=8,
).map(tuple)
