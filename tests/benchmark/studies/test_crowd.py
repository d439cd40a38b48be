from annotation.models import Task
from tests.fixtures.crowd import Browser
from tests.fixtures.studies import add_run, launch_study, prefer_longer


def test_a_crowd_worker_judges_a_study_blind(product_version, new_link):
    runs = [
        add_run(product_version, f"secret{n}", lambda *_, n=n: "It works. " * n) for n in (1, 2, 3)
    ]
    stage = launch_study(product_version, runs, methods=["best_worst"]).stages.get()
    link, judge = new_link(stage=stage, tasks_each=1), Browser()
    seen = [judge.open(link, "p1").text, judge.enter(link, "p1").page.text]
    task = judge.claim()["task"]
    judge.api(f"tasks/{task['id']}/submit/", answer=prefer_longer(Task(payload=task["payload"])))
    seen += [str(task), judge.finish().text]
    assert "ALLDONE1" in seen[-1]
    assert stage.assignments.filter(state="counted").count() == 1
    assert "secret" not in "".join(seen).lower()
