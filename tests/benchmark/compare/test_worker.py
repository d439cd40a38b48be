"""Questions through a real worker."""

import pytest

from benchmark.compare import asking
from benchmark.compare.questions import Form
from jobs import queue
from jobs.models import Job
from tests.fixtures.jobs import reaches
from tests.jobs.sample import background  # noqa: F401 (registers the sample jobs)
from tests.waiting import eventually, has_ended

pytestmark = [pytest.mark.concurrency, pytest.mark.django_db(transaction=True)]


def test_the_model_is_loaded_once_and_gives_way_to_a_waiting_job(
    echo, lead, start_worker, tmp_path
):
    def ask(gamma):
        form = Form(lead.project, {"a": "a1", "b": "b2", "gamma": gamma})
        return asking.ask(lead, form.question())

    def common(job):
        return reaches(job, "succeeded").result["summaries"]["common"]

    start_worker("gpu", settings="tests.benchmark.compare.settings")
    first = common(ask("1"))
    pid = int(first.split()[-1])
    assert first == f"Gamma 1.0. first, load 1 of {pid}"
    assert common(ask("2")) == f"Gamma 2.0. first, load 1 of {pid}"

    gate = tmp_path / "gate"
    training = queue.enqueue(
        "sample.wait_on_gpu", title="Train", scope="test", arguments={"gate": str(gate)}
    )
    reaches(training, "running")
    later = ask("3")
    eventually(Job.objects.filter(pk=training.pk).exclude(note="").exists)
    assert has_ended(pid)
    assert asking.in_the_way(later) == training
    gate.touch()
    assert common(later).startswith("Gamma 3.0. first, load 1 of")
