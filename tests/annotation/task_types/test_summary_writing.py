import pytest

from annotation.models import Sentence
from annotation.task_types.summary_writing import SummaryWriting
from modeling.errors import InputError
from tests.fixtures.work import add_pair

WRITING = SummaryWriting()


@pytest.fixture
def payload(project, writing):
    a = {"room": ["A tiny bed."], "staff": ["Kind staff.", "A slow porter."]}
    item = add_pair(project, a, {"staff": ["Lovely staff.", "A rude cook."]}, start=False)
    common = Sentence.objects.filter(text__endswith="staff.").values_list("pk", flat=True)
    (spec,) = WRITING.build(
        writing, item, {"label": [{"labels": {str(pk): "common" for pk in common}}]}
    )
    return spec.payload


def answer(payload, *pieces):
    keys = [box["key"] for step in payload["steps"] for box in step["boxes"]]
    return {"texts": dict(zip(keys, pieces, strict=False))}


def test_steps_follow_the_labels_and_ask_only_where_there_are_sentences(payload):
    steps = [
        (
            step["aspect"],
            [[sentence["text"] for sentence in side["sentences"]] for side in step["sides"]],
            [box["part"] for box in step["boxes"]],
        )
        for step in payload["steps"]
    ]
    assert steps == [
        ("staff", [["A slow porter."], ["A rude cook."]], ["a", "b"]),
        ("staff", [["Kind staff."], ["Lovely staff."]], ["common"]),
        ("room", [["A tiny bed."], []], ["a"]),
    ]
    assert payload["steps"][1]["sides"][0]["key_words"] == ["staff", "kind"]


def test_pieces_join_in_aspect_order_and_nothing_in_common_is_an_answer(payload):
    given = answer(payload, " Slow\n service", "“Rude!”", None, "Small beds.")
    result = WRITING.resolve(payload, {"ann": WRITING.clean(payload, given)}, {}).result
    assert result == {"a": ["Slow service. Small beds."], "b": ["“Rude!”"], "common": [""]}


@pytest.mark.parametrize(
    ("pieces", "message"),
    [
        (["One.", "Two.", "Three."], "room” is empty"),
        (["One.", "Two.", "  ", "Four."], "Common to both: staff” is empty"),
        (["word " * 76, "Two.", None, "Four."], "76 words. The limit is 75"),
    ],
)
def test_a_bad_answer_names_its_box(payload, pieces, message):
    with pytest.raises(InputError, match=message):
        WRITING.clean(payload, answer(payload, *pieces))


def test_marks_must_be_of_this_task(payload):
    with pytest.raises(InputError, match="marks"):
        WRITING.clean(payload, answer(payload, *[None] * 4) | {"marks": {"0": True}})
