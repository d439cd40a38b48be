import re
from html import unescape

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from annotation.models import Document
from benchmark.compare import asking
from benchmark.models import Checkpoint
from jobs import queue, running
from jobs.models import Job, Worker
from tests.benchmark.compare.fakes import Echo
from tests.jobs.sample import background  # noqa: F401 (registers the sample jobs)

PAGE = "/projects/hotels/compare/"
PAIR = {"a": "a1", "b": "b2"}


def text_of(response):
    assert response.status_code == 200
    return " ".join(unescape(strip_tags(response.text)).split())


def states(project):
    return list(asking.jobs_of(project).order_by("pk").values_list("state", flat=True))


@pytest.fixture
def client(client_for, researcher, echo):
    return client_for(researcher)


@pytest.fixture
def read(client, run_jobs):
    """Ask, let a worker answer, and return the page's text."""

    def ask(page=PAGE, **fields):
        address = client.post(page, fields).url
        run_jobs()
        return text_of(client.get(address))

    return ask


def test_only_a_projects_leads_and_researchers_get_in(client_for, echo, lead, annotator, outsider):
    client_for(lead).post(PAGE, PAIR)
    job = asking.jobs_of(lead.project).get()
    for who, status in ((lead, 200), (annotator, 403), (outsider, 404)):
        for path in ("", "suggest/?a=a1", f"status/{job.pk}/"):
            assert client_for(who).get(PAGE + path).status_code == status
    for who, status in ((annotator, 403), (outsider, 404)):
        assert client_for(who).post(PAGE, {"cancel": job.pk}).status_code == status


def test_another_projects_checkpoints_and_answers_are_out_of_reach(
    client, add_echo, shop_version, lead, client_for, run_jobs
):
    theirs = add_echo(shop_version)
    client_for(lead).post("/projects/shop/compare/", {"product": "B1"})
    job = asking.jobs_of(shop_version.project).get()
    assert client.get(f"{PAGE}status/{job.pk}/").status_code == 204
    client.post(PAGE, {"cancel": job.pk})
    assert [job.state for job in run_jobs() if job.kind == asking.JOB] == ["succeeded"]
    page = text_of(client.get(PAGE, PAIR | {"system": f"checkpoint-{theirs.pk}", "shown": job.pk}))
    assert "no longer here" in page
    assert "Sleeve" not in page


def test_the_dials_start_at_the_checkpoints_values_and_turn_without_loading_again(read):
    page = read(a="hotel A0", b="b2")
    assert "The staff at a0 were kind. The pool was warm. Delta 0.2." in page
    assert "Gamma 0.4. first, load 1" in page
    assert "trained on Hotel a0" in page
    assert "7 tokens" in page

    page = read(**PAIR, delta="0.75")
    assert "Delta 0.75." in page
    assert "trained on" not in page
    assert "Delta 0.2." in read(**PAIR, gamma="0")
    assert Echo.loads == 1


def test_another_checkpoint_starts_at_its_own_values(read, echo, add_echo, version):
    other = add_echo(version, "second", gamma=0.8)
    first, second = (f"checkpoint-{checkpoint.pk}" for checkpoint in (echo, other))
    assert "Gamma 0.1. first" in read(**PAIR, system=first, dials_of=first, gamma="0.1")
    assert "Gamma 0.8. second" in read(**PAIR, system=second, dials_of=first, gamma="0.1")
    assert "The pool was warm." in read(**PAIR, system="lexrank-tfidf", gamma="0.1")
    assert "second, load 2" in read(**PAIR, system=second, gamma="0.3")


def test_a_repeated_question_is_answered_from_what_is_stored(read, client, client_for, lead):
    read(**PAIR)
    address = client.post(PAGE, {"a": "Hotel a1", "b": "b2", "delta": "0.20"}).url
    assert "a=a1&b=b2" in address
    assert "Delta 0.2." in text_of(client_for(lead).get(address))
    assert states(lead.project) == ["succeeded"]
    assert "No jobs yet" in text_of(client.get("/projects/hotels/jobs/"))


def test_an_address_alone_asks_nothing(client, project):
    assert "Press Summarize" in text_of(client.get(PAGE, PAIR))
    assert states(project) == []


def test_new_weights_or_other_reviews_get_a_new_answer(read, project):
    read(**PAIR)
    Checkpoint.objects.update(attempt=2)
    assert "load 2" in read(**PAIR)
    project.items.all().delete()
    Document.objects.filter(key="a1-0").delete()
    assert "Kind staff. Small rooms. Delta 0.2." in read(**PAIR)


def test_a_later_question_drops_a_persons_waiting_one(client, client_for, lead, project):
    client.post(PAGE, PAIR)
    running.claim(asking.jobs_of(project).get().pk)
    dropped = client.post(PAGE, PAIR | {"delta": "1"}).url
    for asker, delta in ((client, "2"), (client_for(lead), "2"), (client, "3")):
        asker.post(PAGE, PAIR | {"delta": delta})
    assert states(project) == ["running", "cancelled", "queued", "queued"]
    assert "gave way to a later question" in text_of(client.get(dropped))


def test_the_previous_answer_stays_while_the_next_is_made(read, client, project, run_jobs):
    read(**PAIR)
    shown = asking.jobs_of(project).get().pk
    address = client.post(PAGE, PAIR | {"action": "swap", "shown": shown, "delta": "1"}).url
    assert "a=b2&b=a1" in address
    waiting = client.get(address)
    assert "Delta 0.2." in text_of(waiting)
    assert 'http-equiv="refresh"' in waiting.text
    poll = re.search(r'data-poll="(.*?)"', waiting.text)[1]
    assert client.get(poll).status_code == 200
    run_jobs()
    assert client.get(poll).status_code == 204
    assert "Delta 1.0." in text_of(client.get(address))


def test_stored_answers_are_bounded(read, project, monkeypatch):
    monkeypatch.setattr(asking, "ANSWERS_KEPT", 2)
    for delta in "123":
        read(**PAIR, delta=delta)
    kept = [job.arguments["question"]["settings"]["delta"] for job in asking.jobs_of(project)]
    assert sorted(kept) == [2, 3]


def test_the_page_says_what_a_question_waits_for(client, project):
    Job.objects.all().delete()
    address = client.post(PAGE, PAIR).url
    assert "No worker is running" in text_of(client.get(address))

    Worker.objects.create(name="one", queue="gpu", seen_at=timezone.now())
    training = queue.enqueue("sample.wait_on_gpu", title="Train LED", scope=project.job_scope)
    running.claim(training.pk)
    assert "waits for Train LED" in text_of(client.get(address))
    Job.objects.filter(pk=training.pk).update(scope="project:0")
    assert "waits for a job of another project" in text_of(client.get(address))

    Worker.objects.create(name="two", queue="gpu", seen_at=timezone.now())
    assert "Waiting for a worker" in text_of(client.get(address))
    client.post(PAGE, PAIR | {"cancel": asking.jobs_of(project).get().pk})
    assert states(project) == ["cancelled"]


def test_a_failure_is_shown_and_can_be_asked_again(read, client, project, run_jobs):
    assert "Too much contrast." in read(**PAIR, delta="5")
    client.post(PAGE, PAIR | {"delta": "5"})
    Checkpoint.objects.update(pruned_at=timezone.now())
    assert "has been pruned" in run_jobs()[-1].error
    assert states(project) == ["failed", "failed"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"a": "<i>Nowhere\0"}, "No entity has the id or name “<i>Nowhere”"),
        ({"a": "b2"}, "cannot be compared with itself"),
        ({"a": "bare"}, "bare has no reviews"),
        ({"delta": "nan"}, "Setting delta"),
        ({"gamma": "-1", "shown": "9" * 30}, "Setting gamma"),
        ({"system": "checkpoint-x", "shown": "x"}, "no longer here"),
    ],
)
def test_bad_input_is_explained_and_asks_nothing(read, project, fields, message):
    project.entities.create(key="bare")
    assert message in read(**PAIR | fields)
    assert states(project) == []


def test_search_and_a_random_pair(client, read):
    found = client.get(f"{PAGE}suggest/", {"b": "oslo A3"}).text
    assert re.findall(r'value="(.*?)"', found) == ["a3"]
    assert "Delta 0.2." in read(action="random")


def test_a_products_summary_shows_the_pairs_that_were_picked(
    add_echo, shop_version, lead, client_for, run_jobs
):
    add_echo(shop_version)
    client = client_for(lead)
    address = client.post("/projects/shop/compare/", {"product": "Sleeve B1"}).url
    run_jobs()
    page = client.get(address)
    answers = Document.objects.filter(entity__key="B1")
    assert all(answer.text in text_of(page) for answer in answers)
    assert "Up to 15 inches. ✓ Picked by Echo · 0.90" in text_of(page)
    assert "picked 1 of the 3" in text_of(page)
    assert "imported file" not in page.text
    assert 'name="delta"' not in page.text


def test_an_empty_project_says_what_to_do(client_for, lead):
    assert "Import reviews" in text_of(client_for(lead).get(PAGE))
