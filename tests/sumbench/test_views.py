from django.test import Client
from django.urls import reverse


def test_health_needs_no_account(client, db):
    assert client.get("/healthz").status_code == 200


def test_refusals_are_pages_of_the_site(client_for, annotator):
    client, strict = client_for(annotator), Client(enforce_csrf_checks=True)
    for response, status, text in [
        (client.get("/nowhere/"), 404, "Page not found"),
        (client.get(reverse("jobs", args=["hotels"])), 403, "Your role"),
        (strict.post(reverse("sign_in")), 403, "form has expired"),
        (client.get("/healthz", headers={"Host": "other.test"}), 400, "SUMBENCH_URL"),
    ]:
        assert response.status_code == status
        assert text in response.text and "sumbench.css" in response.text


def test_a_bug_shows_no_details(client, db, monkeypatch):
    monkeypatch.setattr("sumbench.views.connection", None)
    client.raise_request_exception = False
    response = client.get("/healthz")
    assert response.status_code == 500
    assert "Something went wrong" in response.text and "NoneType" not in response.text


def test_a_page_that_polls_after_signing_out_is_reloaded(client):
    response = client.get(reverse("jobs", args=["hotels"]), headers={"HX-Request": "true"})
    assert (response.headers["HX-Refresh"], response.text) == ("true", "")
