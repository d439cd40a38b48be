import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation import access
from annotation.api.base import ProjectView, endpoint
from annotation.models import Project
from jobs.models import Job
from tests.fixtures.api import Api


def test_a_view_without_roles_or_a_summary_does_not_load():
    def get(self):
        """Read."""

    with pytest.raises(ImproperlyConfigured, match="must state its roles"):
        type("Open", (ProjectView,), {"get": endpoint()(get)})
    with pytest.raises(ImproperlyConfigured, match="needs @endpoint"):
        type("Bare", (ProjectView,), {"get": get, "roles": access.LEADS})
    with pytest.raises(ImproperlyConfigured, match="needs a docstring"):
        endpoint()(lambda self: None)


def test_what_is_left_out_takes_the_forms_initial(lead_api):
    lead_api("post", "invites/", {"places": 9}, 201)
    lead_api("post", "invites/", None, 201)
    listed = lead_api("get", "invites/")["results"]
    assert [(row["role"], row["places"]) for row in listed] == [("annotator", 9), ("annotator", 3)]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('{"palces": 2}', "There is no field 'palces'. The fields are: role, places, days."),
        ('{"places": 0}', "places: Ensure this value is greater than or equal to 1."),
        ('{"places": "2"}', "places: Give a whole number."),
        ('{"places": true}', "places: Give a whole number."),
        ('{"places": null}', "places: This field is required."),
        ('{"role": {}}', "role: Give text."),
        ('{"role": "boss"}', "The choices are: "),
        ('{"role": "a\\u0000"}', "role holds a NUL"),
        ('{"role": [{"x": "\\ud800"}]}', "role.x holds a NUL character or half of a surrogate"),
        ('{"\\ud800": 1}', "A field's name holds"),
        ('{"places": NaN}', "JSON parse error"),
        ('{"places": 1e999}', "places is too large"),
        ('{"places": 9223372036854775808}', "places is too large"),
        ('{"places": ' + "9" * 5000 + "}", "JSON parse error"),
        ("[" * 40 + "]" * 40, "nested too deeply"),
        ("[]", "must be a JSON object"),
        ('"' + "x" * 3_000_000 + '"', "too large"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_body_is_refused_with_its_place(lead_api, project, body, message):
    assert message in lead_api.refusal("post", "invites/", body)
    assert not project.invites.exists()


def test_a_nested_fault_is_named_by_its_path(lead_api, project):
    path = f"imports/{project.imports.create().pk}/"
    body = {"layouts": [{"key": "a"}, {"mapping": {}}]}
    assert lead_api.refusal("patch", path, body) == "layouts.1.key: This field is required."
    body = {"layouts": [{"key": "a", "maping": {}}]}
    assert "no field 'maping'" in lead_api.refusal("patch", path, body)


def test_wrong_addresses_methods_and_queries_get_a_detail(lead_api):
    assert "no such endpoint" in lead_api.refusal("post", "nothing/", status=404)
    assert "end in a slash" in lead_api.refusal("post", "/api/projects", status=404)
    assert "not allowed. Use GET." in lead_api.refusal("put", "jobs/", status=405)
    assert lead_api.refusal("get", f"jobs/{2**70}/", status=404) == "Not found."
    assert "no field 'sate'" in lead_api.refusal("get", "jobs/?sate=queued")
    assert "limit:" in lead_api.refusal("get", "jobs/?limit=501")
    assert "cursor:" in lead_api.refusal("get", f"jobs/?cursor={2**70}")
    assert "NUL" in lead_api.refusal("get", "entities/?search=%00")
    assert "cannot be read" in lead_api.refusal("get", "jobs/?" + "a&" * 2000)
    reply = lead_api.client.post("/api/projects/hotels/invites/", {"places": 2})
    assert reply.status_code == 415
    assert "Content-Type: application/json" in reply.json()["detail"]
    assert "multipart/form-data" in lead_api.refusal("post", "imports/", {"files": []}, 415)
    reply = Client().get("/api/projects/", headers={"Authorization": "Token abc"})
    assert (reply.status_code, "Bearer TOKEN" in reply.json()["detail"]) == (403, True)


def test_an_amount_can_be_sent_back_as_it_was_read(lead_api, labelling):
    amount = lead_api("put", "pay/rates/label/", {"amount": 0.1})["amount"]
    assert lead_api("put", "pay/rates/label/", {"amount": amount})["amount"] == "0.1000"
    for bad in ("$1", "NaN", "1e999999999", ""):
        assert lead_api.refusal("put", "pay/rates/label/", {"amount": bad}).startswith("amount: ")


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(count=st.integers(0, 7), limit=st.integers(1, 4))
def test_paging_gives_each_row_once_while_rows_arrive(lead_api, project, count, limit):
    Job.objects.all().delete()
    made = [Job.objects.create(scope=project.job_scope).pk for _ in range(count)]
    seen, address = [], f"jobs/?limit={limit}&state=queued"
    while address:
        page = lead_api("get", address)
        assert len(page["results"]) == limit or page["next"] is None
        seen += [row["id"] for row in page["results"]]
        address = page["next"]
        Job.objects.create(scope=project.job_scope)
    assert seen == made[::-1]


def test_a_job_can_be_polled_cancelled_and_retried(lead_api, project, researcher):
    job = Job.objects.create(scope=project.job_scope, kind="annotation.start")
    Api(researcher.user)("post", f"jobs/{job.pk}/cancel/", status=403)
    cancelled = lead_api("post", f"jobs/{job.pk}/cancel/")
    assert (cancelled["state"], cancelled["is_active"]) == ("cancelled", False)
    assert lead_api("get", lead_api("post", f"jobs/{job.pk}/retry/", None, 202)["url"])["is_active"]
    log = lead_api("get", f"jobs/{job.pk}/log/")["results"]
    assert [line["text"] for line in log] == ["Cancelled before it started.", "Queued again."]


def test_an_archived_project_says_why_it_refuses(lead_api, lead, client_for):
    Project.objects.update(state=Project.State.ARCHIVED)
    assert "archived" in lead_api.refusal("post", "invites/", status=409)
    page = client_for(lead).post("/projects/hotels/items/start/", follow=True)
    assert "nothing in it can change" in page.text


def test_a_session_needs_its_csrf_token(lead):
    client = Client(enforce_csrf_checks=True)
    client.force_login(lead.user)
    assert "CSRF" in client.post("/api/projects/hotels/invites/").json()["detail"]


def test_a_form_takes_a_file_that_is_too_large_for_memory(lead_api, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 1
    file = SimpleUploadedFile("labels.csv", b"sentence,aspect\nKind people.,staff")
    assert lead_api("post", "label-files/", None, 201, file=file)["labels"] == 1


def test_a_download_can_be_asked_for_by_its_type(lead_api):
    asked = {"Accept": "application/jsonl"}
    reply = lead_api.client.get("/api/projects/hotels/responses.jsonl", headers=asked)
    assert (reply.status_code, reply["Content-Type"]) == (200, "application/jsonl")


@pytest.mark.parametrize("charset", ["nonsense", "rot13", "zlib", "utf-16"])
def test_an_odd_charset_is_no_server_error(lead_api, charset):
    kind = f"application/json; charset={charset}"
    reply = lead_api.client.generic("POST", "/api/projects/hotels/invites/", b"[", kind)
    assert reply.status_code in (400, 415)
