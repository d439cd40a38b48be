import pytest
from django.urls import reverse
from django.utils import timezone

from jobs import running
from jobs.models import Job, State, Worker


@pytest.fixture
def job(project):
    return Job.objects.create(kind="annotation.import", title="<Hotels>", scope=project.job_scope)


def url(name, job=None):
    return reverse(name, args=["hotels", job.pk] if job else ["hotels"])


def test_leads_and_researchers_see_jobs(client_for, job, lead, researcher, annotator, outsider):
    for page in (url("jobs"), url("job", job), url("job_status", job)):
        people = (lead, researcher, annotator, outsider)
        assert [client_for(who).get(page).status_code for who in people] == [200, 200, 403, 404]
        assert "&lt;Hotels&gt;" in client_for(lead).get(page).text


def test_another_projects_job_is_out_of_reach(client_for, lead):
    other = Job.objects.create(kind="annotation.import", title="Theirs", scope="project:0")
    client = client_for(lead)
    assert "Theirs" not in client.get(url("jobs")).text
    assert client.get(url("job", other)).status_code == 404
    assert client.post(url("job_cancel", other)).status_code == 404


@pytest.mark.parametrize(
    "who, kind, is_allowed",
    [
        ("lead", "annotation.import", True),
        ("researcher", "annotation.import", False),
        ("researcher", "benchmark.run", True),
        ("annotator", "benchmark.run", False),
        ("outsider", "benchmark.run", False),
    ],
)
def test_who_may_cancel_and_retry(client_for, job, request, who, kind, is_allowed):
    client = client_for(request.getfixturevalue(who))
    for name, before, after in [
        ("job_cancel", State.QUEUED, State.CANCELLED),
        ("job_retry", State.FAILED, State.QUEUED),
    ]:
        Job.objects.update(kind=kind, state=before)
        assert (url(name, job) in client.get(url("job", job)).text) == is_allowed
        client.post(url(name, job))
        assert Job.objects.get().state == (after if is_allowed else before)


def test_pages_say_how_to_start_a_missing_worker(client_for, job, lead):
    client, advice = client_for(lead), "sumbench worker --queue cpu"
    Worker.objects.create(name="other queue", queue="gpu", seen_at=timezone.now())
    Worker.objects.create(name="dead", queue="cpu", seen_at="2020-01-01T00:00Z")
    assert all(advice in client.get(page).text for page in (url("jobs"), url("job", job)))

    Worker.objects.update(seen_at=timezone.now())
    assert not any(advice in client.get(page).text for page in (url("jobs"), url("job", job)))


def test_the_list_takes_no_more_queries_as_it_grows(
    client_for, job, lead, django_assert_max_num_queries
):
    Job.objects.bulk_create(Job(kind=job.kind, title="More", scope=job.scope) for _ in range(60))
    client = client_for(lead)
    with django_assert_max_num_queries(10):
        assert "1–50 of 61" in client.get(url("jobs")).text


def test_the_page_follows_a_job_to_its_end_and_offers_a_retry(page_for, job, lead):
    page = page_for(lead)
    page.goto(url("job", job))
    claimed = running.claim(job.pk)
    running.JobContext(claimed).progress(1, 4, "Reading")
    page.get_by_text("Reading · 25%").wait_for()

    running.finish(claimed, State.FAILED, error="Row 3 has no text.")
    page.get_by_role("alert").get_by_text("Row 3 has no text.").wait_for()
    page.get_by_role("button", name="Retry").click()
    page.get_by_text("Queued again.").wait_for()
    assert Job.objects.get().state == "queued"
