from annotation.models import Task
from benchmark.studies import controls, progress
from tests.fixtures.crowd import Browser
from tests.fixtures.studies import add_run, judge_all, launch_study, prefer_longer


def test_a_crowd_worker_judges_a_study_blind(product_version, new_link):
    runs = [
        add_run(product_version, f"secret{n}", lambda *_, n=n: "It works. " * n) for n in (1, 2, 3)
    ]
    study = launch_study(product_version, runs, methods=["best_worst"])
    stage, team = study.stages.get(), progress.judges(product_version.project)
    link, judge = new_link(stage=stage, tasks_each=1), Browser()
    seen = [judge.open(link, "p1").text, judge.enter(link, "p1").page.text]
    task = judge.claim()["task"]
    judge.api(f"tasks/{task['id']}/submit/", answer=prefer_longer(Task(payload=task["payload"])))
    seen += [str(task), judge.finish().text]
    assert "ALLDONE1" in seen[-1]
    assert stage.assignments.filter(state="counted").count() == 1
    assert "secret" not in "".join(seen).lower()
    assert progress.judges(stage.project) == team  # The next study is not open to this worker.

    assert list(controls.sentences(study)) == ["We recruited 1 judge on Prolific."]
    judge_all(study, stage.project.members.filter(role="lead"))
    assert "leads, who can look up the systems, gave" in list(controls.sentences(study))[-1]
