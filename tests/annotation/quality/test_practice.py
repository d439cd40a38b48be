import pytest
from django.template.loader import render_to_string

from annotation import task_types
from annotation.engine import claiming, handed
from annotation.models import Stage
from annotation.quality import built_in, checks, doubts, practice, rules
from annotation.task_types.labelling import Labelling
from benchmark.studies.design import BEST_WORST_CRITERIA
from benchmark.task_types.best_worst import BestWorst
from modeling.errors import InputError
from tests.annotation.quality.conftest import answer_next, start_pair
from tests.fixtures.work import labels

# Careful answers that share as little wording with the model answers as is natural. Model-written.
PARAPHRASES = {
    "qa_rewriting": [
        "This bag comes with a side pocket for holding a bottle of water.",
        "The product measures 50 feet in length.",
        "This product isn't waterproof.",
        None,
        "This pan is suitable for induction cooking, and it heats up evenly.",
    ],
    "summary_polishing": [
        "The lamp runs on USB power. Its LED is built in and dims to three levels.",
        "This jacket has a removable hood. Wash it cold in the machine and do not tumble dry it.",
        "This very loud blender easily crushes ice, and its 1.5 litre jug is made of plastic.",
        "Opinions differ on whether the shoes fit as usual or run small. The insoles come out, "
        "and the grip is good in the wet.",
    ],
    "summary_writing": [
        (
            "Rooms lack space but offer nice views.",
            "Big rooms, though the road is loud.",
            "The beds are cosy.",
        ),
        ("Staff are very helpful.", "Expect a long wait at check-in.", "The team is friendly."),
        ("The bar has great cocktails.", "Eating here is expensive.", "Breakfast is excellent."),
        ("Near the station, on a busy street.", "A car is needed here.", "The beach is nearby."),
    ],
}


def new_stage(project, task_type):
    facts = {"key": "other", "position": 9, "overlap": 3, "lease_minutes": 9}
    return Stage.objects.create(
        project=project, task_type=task_type, options={"max_words": 75}, **facts
    )


def best_worst_stage(project, size, criteria):
    stage = new_stage(project, "best_worst")
    stage.tasks.create(payload=BestWorst.screen(["Text."] * size, criteria))
    return stage


def check_round(stage):
    """Every task can be shown, has a valid key, and no one label passes."""
    practice.turn_on(stage)
    kind = task_types.of(stage)
    assert 4 <= stage.practice_size <= 6
    for check in stage.checks.all():
        assert check.explanation
        assert kind.clean_key(check.task.payload, check.key) == check.key
        assert "<h1" in render_to_string(f"tasks/{stage.task_type}.html", check.task.payload)
    if isinstance(kind, Labelling):
        rated = doubts.rate(stage.checks.all(), checks.PRACTICE)
        assert not doubts.best_guess(stage, rated, stage.pass_percent).is_enough


@pytest.mark.parametrize("task_type", sorted(task_types._registered.keys() - {"best_worst"}))
def test_every_task_type_has_a_round(project, task_type):
    check_round(new_stage(project, task_type))


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_best_worst_follows_the_studys_screen_and_criteria(project, size):
    criteria = {"Humour": "Is it funny?", "Coherence": BEST_WORST_CRITERIA["Coherence"]}
    stage = best_worst_stage(project, size, criteria)
    check_round(stage)
    for check in stage.checks.all():
        assert check.task.payload["rows"] == stage.tasks.earliest("pk").payload["rows"]
        assert check.key["labels"].keys() <= {"best-1", "worst-1"}


def test_a_study_with_only_its_own_criteria_is_told_to_make_its_own(project):
    stage = best_worst_stage(project, 3, {"Coherence": "Does it rhyme?"})
    with pytest.raises(InputError, match="from the study's finished tasks"):
        practice.turn_on(stage)
    report = rules.turn_on_recommended(stage)
    assert (len(report.done), len(report.left), stage.practice_size) == (2, 2, 0)


def written(written_as):
    if isinstance(written_as, tuple):
        return {"texts": dict(zip(("0-a", "0-b", "0-common"), written_as, strict=True))}
    return {"text": written_as} if written_as else {"unusable": True}


@pytest.mark.parametrize("task_type", PARAPHRASES)
def test_writing_rounds_pass_other_words_and_fail_other_topics(project, task_type):
    stage = new_stage(project, task_type)
    kind, texts = task_types.of(stage), PARAPHRASES[task_type]
    for number, task in enumerate(built_in.exercises(stage)):
        own, other = (
            kind.mark(task.payload, task.key, kind.clean(task.payload, written(text)))
            for text in (texts[number], texts[number - 1])
        )
        assert [mark for mark in own if not mark.is_right] == []
        assert 2 * sum(mark.is_right for mark in other) < len(other)
        pasted = " ".join(kind.material(task.payload))
        for part, models in task.key["models"].items():
            assert kind.shortfall(task.payload, part, pasted, models)
            assert not any(kind.shortfall(task.payload, part, text, models) for text in models)


@pytest.fixture
def failed(project, labelling, annotator):
    start_pair(project)
    practice.turn_on(labelling)
    while answer_next(annotator, labelling, labels):
        pass
    assert outcome(annotator) == "failed"
    return annotator


def outcome(member):
    return member.desks.get().practice


def test_a_retry_begins_with_an_empty_screen_and_can_pass(failed, labelling):
    practice.let_retry(failed, labelling)
    assert handed.working_answer(claiming.claim(failed, labelling)[1]) == {}
    for _ in range(labelling.practice_size):
        answer_next(failed, labelling, lambda task: task.as_check.key)
    assert outcome(failed) == "passed"
    (standing,) = practice.standings(labelling, list(practice.takers(labelling)))
    assert standing.right == standing.asked > 0


def test_letting_pass_opens_the_real_tasks(failed, labelling, join):
    halfway = join("halfway")
    answer_next(halfway, labelling, labels)
    for member in (failed, halfway):
        practice.let_pass(member, labelling)
        assert not answer_next(member, labelling, labels).is_check


def test_a_lower_pass_mark_lets_in_only_those_who_reach_it(failed, labelling, lead):
    rules.change(labelling, lead, pass_percent=60)
    assert outcome(failed) == "failed"
    rules.change(labelling, lead, pass_percent=40)
    assert outcome(failed) == "passed"


def test_turning_the_round_off_and_on_forgets_no_failure(failed, labelling):
    size = labelling.practice_size
    practice.turn_off(labelling)
    assert (outcome(failed), labelling.practice_size) == ("", 0)
    practice.turn_on(labelling)
    practice.turn_on(labelling)
    assert labelling.checks.count() == labelling.practice_size == size
    assert answer_next(failed, labelling, labels) is None
    assert outcome(failed) == "failed"
