import json
from collections import Counter

import pytest
from django.urls import reverse

from annotation.engine import outlook, queues, status
from annotation.models import Member
from benchmark import snapshots
from benchmark.studies import collecting, launching
from benchmark.studies.design import Design, Method
from modeling.errors import InputError
from tests.fixtures.studies import add_judges, add_run, judge_all, launch_study, prefer_longer
from tests.fixtures.work import give, take, work_through

NAMES = ["zebra", "quokka", "narwhal", "axolotl", "pangolin", "ibex"]


def runs_of(version, count):
    """The nth system says n + 1 sentences."""
    return [
        add_run(version, name, lambda entry, part, n=n: f"Text {entry.position} {part}. " * (n + 1))
        for n, name in enumerate(NAMES[:count])
    ]


def test_judgments_lead_back_to_the_systems_behind_the_screens(product_version):
    study = launch_study(product_version, runs_of(product_version, 3), methods=["best_worst"])
    judge_all(study, add_judges(product_version.project))
    choices = [judgment.verdict for judgment in collecting.judgments(study)]
    assert len(choices) == 3 * 3 * 3  # examples, judges and criteria
    assert {(c.shown[c.best], c.shown[c.worst]) for c in choices} == {(("narwhal",), ("zebra",))}
    assert Counter(trial.shown[0][0] for trial in study.trials.all()) == dict.fromkeys(NAMES[:3], 1)


def test_nothing_that_reaches_a_judge_names_a_system_or_an_example(hotel_version, client_for):
    runs = runs_of(hotel_version, 6)
    study = launch_study(hotel_version, runs, references=True, methods=Method.values)
    (judge,) = add_judges(hotel_version.project, 1)
    client, seen = client_for(judge), []
    for stage in study.stages.all():
        api = f"/api/projects/demo/stages/{stage.key}"
        seen.append(client.post(f"{api}/claim/").text)
        work_through(judge, stage, prefer_longer)
        seen += [client.get(f"{api}/tasks/{task.pk}/").text for task in stage.tasks.all()]
        pages = [reverse(name, args=["demo", stage.key]) for name in ("desk", "work_history")]
        seen += [client.get(url).text for url in [*pages, reverse("work", args=["demo"])]]
    everything = " ".join(seen).lower()
    entities = [key for entry in hotel_version.entries.all() for key in entry.key.split("|")]
    secrets = [*NAMES, '"references"', ">references<", "secret plan", '"run"', '"system', *entities]
    assert [secret for secret in secrets if secret in everything] == []
    assert client.get(study.get_absolute_url()).status_code == 403

    # Screens of one method differ in their texts alone: no key or id belongs to a system.
    rated = list(study.trials.filter(method="ratings").select_related("task").order_by("task"))
    shapes = {
        json.dumps(t.task.payload | dict.fromkeys(["summaries", "sources", "subject"]))
        for t in rated
    }
    assert len(shapes) == 1
    # And their order follows neither a block nor a cycle of systems.
    order = [trial.shown for trial in rated]
    for step in (1, 7):
        assert sum(a == b for a, b in zip(order, order[step:], strict=False)) < len(order) / 3


def test_nobody_judges_a_summary_that_they_wrote(hotel_version):
    project = hotel_version.project
    copier = add_run(
        hotel_version, "copy", lambda e, part: snapshots.example(e).references[part][1]
    )
    study = launch_study(
        hotel_version, [*runs_of(hotel_version, 1), copier], references=True, methods=["ratings"]
    )
    writer, (stage,) = (
        Member.objects.get(project=project, user__username="model 1"),
        study.stages.all(),
    )
    work_through(writer, stage, prefer_longer)
    assert {trial.shown[0][0] for trial in study.trials.filter(task__assignments__revision=1)} == {
        "zebra"
    }
    assert writer.assignments.filter(stage=stage, state="barred").exists()
    assert queues.short_of_people(stage).count() == stage.tasks.count() - 9
    add_judges(project, 2)
    assert not queues.short_of_people(stage).exists()


def test_identical_outputs_are_shown_once_and_all_alike_is_asked_of_nobody(product_version):
    twins = [add_run(product_version, name, lambda entry, part: "The same.") for name in "xy"]
    other = add_run(
        product_version, "z", lambda e, part: "Another." if e.position else " The\nsame."
    )
    study = launch_study(product_version, [*twins, other], methods=["best_worst"])
    shown = Counter((str(sorted(t.shown)), t.task_id is not None) for t in study.trials.all())
    assert shown == {("[['x', 'y'], ['z']]", True): 2, ("[['x', 'y', 'z']]", False): 1}
    judge_all(study, add_judges(product_version.project, 1))
    choices = [judgment.verdict for judgment in collecting.judgments(study)]
    assert {(c.shown[c.best], c.shown[c.worst]) for c in choices} == {(("x", "y"), ("z",))}
    with pytest.raises(InputError, match="nothing to ask"):
        launch_study(product_version, twins, methods=["best_worst"])


def test_best_cannot_be_worst(product_version):
    study = launch_study(product_version, runs_of(product_version, 3), methods=["best_worst"])
    (judge,) = add_judges(product_version.project, 1)
    task = take(judge, study.stages.get())
    with pytest.raises(InputError, match="Informativeness: one summary cannot be both"):
        give(judge, task, {"labels": {row["id"]: "1" for row in task.payload["rows"]}})


def evidence_of(study, part):
    trial = study.trials.filter(part=part, entry__key__contains="lantern").first()
    return [listed["texts"] for listed in trial.task.payload["evidence"]]


def test_support_shows_the_labelled_sentences_or_else_retrieved_ones(hotel_version):
    runs = [
        add_run(hotel_version, name, lambda e, part, n=name: f"The {n} is good.")
        for name in ("marmalade", "haddock")
    ]
    labelled = launch_study(hotel_version, runs, methods=["content_support"])
    (own,), (first, second) = evidence_of(labelled, "a"), evidence_of(labelled, "common")
    assert "The shower room is cramped." in own
    assert "The bed was very comfortable." in set(first) - set(own)
    assert "We would recommend it." in second
    hotel_version.project.items.update(is_imported=True)
    (retrieved,) = evidence_of(launch_study(hotel_version, runs, methods=["content_support"]), "a")
    assert len(retrieved) == 1
    assert "marmalade" in retrieved[0] or "haddock" in retrieved[0]


def test_the_forecast_is_what_gets_launched(hotel_version, client_for, run_jobs):
    runs, client = (
        runs_of(hotel_version, 5),
        client_for(hotel_version.project.members.get(role="lead")),
    )
    form = vars(Design(Method.values)) | {
        "name": "All",
        "criteria": "Fluency: Does it flow?\nTruth",
    }
    form["systems"], url = [run.pk for run in runs], reverse("study_new", args=["demo", 1])
    assert "Choose from 2" in client.post(url, form | {"systems": [runs[0].pk]}).text
    forecast = client.post(url, form).context["forecast"]
    assert not hotel_version.studies.exists()
    client.post(url, form | {"launch": ""})
    run_jobs()
    study = hotel_version.studies.get()
    launching.launch(study)
    assert [stage.slots.count() for stage in study.stages.all()] == [
        row.judgments for row in forecast
    ]
    assert [row.tasks for row in forecast] == [18, 45, 45, 45]
    assert study.stages.first().tasks.first().payload["criteria"] == ["Fluency", "Truth"]
    for name in ("project", "project_settings", "review", "work"):
        assert client.get(reverse(name, args=["demo"])).status_code == 200
    assert len(status.unfinished(hotel_version.project)) == 2


def test_a_closed_study_asks_nobody_and_its_judgments_stand(product_version):
    study = launch_study(product_version, runs_of(product_version, 2), methods=["ratings"])
    first, second = add_judges(product_version.project, 2)
    done, held = take(first, study.stages.get()), take(second, study.stages.get())
    give(first, done, prefer_longer(done))
    launching.close(study)
    stage = study.stages.get()
    done.stage = held.stage = stage
    assert give(second, held, prefer_longer(held)).assignment.state == "late"
    with pytest.raises(InputError, match="cannot revise"):
        give(first, done, {"labels": dict.fromkeys(prefer_longer(done)["labels"], "5")})
    assert (take(first, stage), outlook.why_idle(first, stage)) == (None, outlook.DONE)
    assert collecting.counted(study).count() == 1
