"""The built-in practice rounds of studies."""

from annotation.models import Stage
from annotation.quality.built_in import Exercise, exercise, round_of, row_key
from annotation.task_types.base import Json
from benchmark.studies.design import BEST_WORST_CRITERIA, Method
from benchmark.task_types.best_worst import NAMES, BestWorst
from benchmark.task_types.grades import ContentOverlap, ContentSupport, Ratings
from modeling.errors import InputError

OF_A, OF_B = "What sets entity A apart from entity B", "What sets entity B apart from entity A"
OF_BOTH = "What entities A and B have in common"
OF_THE_SOURCE = "What the source says"
CLEAR = 2  # points between the best or the worst summary and the next


def _summary(task: Json) -> str:
    return " ".join(text for text, _ in task["rows"])


def _about(task: Json) -> Json:
    return {"subject": OF_THE_SOURCE, "sources": [{"title": "Source", "texts": task["source"]}]}


@round_of(Method.OVERLAP, __file__)
def _overlap(stage: Stage, task: Json) -> Exercise:
    others = [{"title": OF_B, "texts": task["b"]}, {"title": OF_BOTH, "texts": task["common"]}]
    payload = {"subject": OF_A, "evidence": others} | ContentOverlap.screen(_summary(task))
    return exercise(task, payload, row_key(task))


@round_of(Method.SUPPORT, __file__)
def _support(stage: Stage, task: Json) -> Exercise:
    needs_both = len(task["sources"]) > 1
    titles = ["Reviews of entity A", "Reviews of entity B"] if needs_both else ["Reviews"]
    payload = ContentSupport.screen(_summary(task)) | {
        "subject": OF_BOTH if needs_both else OF_THE_SOURCE,
        "evidence": [
            {"title": t, "texts": s} for t, s in zip(titles, task["sources"], strict=True)
        ],
        "needs_both": needs_both,
    }
    return exercise(task, payload, row_key(task))


@round_of(Method.RATINGS, __file__)
def _ratings(stage: Stage, task: Json) -> Exercise:
    key = {"labels": {name: str(mark) for name, mark in task["marks"].items()}}
    return exercise(task, _about(task) | Ratings.screen(task["summary"]), key)


@round_of(Method.BEST_WORST, __file__)
def _best_worst(stage: Stage, task: Json) -> Exercise | None:
    size, criteria = _design(stage)
    shown = [("good", task["good"]), *task["others"].items()][:size]
    turn = (task["number"] + 1) % size  # so that no place is always the best
    shown = shown[turn:] + shown[:turn]
    kinds = [task["kinds"][kind] for kind, _ in shown]
    payload = _about(task) | BestWorst.screen([text for _, text in shown], criteria)
    labels: dict[str, str] = {}
    for number, (name, question) in enumerate(criteria.items()):
        if BEST_WORST_CRITERIA.get(name) == question:
            labels |= _clear_ends([kind["scores"][name] for kind in kinds], number)
    if not labels:
        return None
    notes = " ".join(f"Summary {NAMES[at]} {kind['note']}." for at, kind in enumerate(kinds))
    explanation = f"{notes} Only the choices that are beyond doubt are marked."
    return exercise(task | {"explanation": explanation}, payload, {"labels": labels})


def _design(stage: Stage) -> tuple[int, dict[str, str]]:
    """Return how many summaries the study shows at once, and its criteria."""
    first = stage.tasks.filter(as_check=None).order_by("pk").first()
    if first is None:
        raise InputError("This study has no tasks, so there is nothing to practise for.")
    questions = [row["help"] for row in first.payload["rows"] if row["id"].startswith("best-")]
    criteria = dict(zip(first.payload["criteria"], questions, strict=True))
    return len(first.payload["summaries"]), criteria


def _clear_ends(scores: list[int], number: int) -> dict[str, str]:
    ranked, ends = sorted(scores), {}
    if ranked[-1] - ranked[-2] >= CLEAR:
        ends[f"best-{number}"] = NAMES[scores.index(ranked[-1])]
    if len(scores) > 2 and ranked[1] - ranked[0] >= CLEAR:
        ends[f"worst-{number}"] = NAMES[scores.index(ranked[0])]
    return ends
