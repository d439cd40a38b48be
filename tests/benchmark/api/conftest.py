import pytest
from django.test import Client

from tests.benchmark.checkpoints.conftest import counter  # noqa: F401


class Api:
    """Calls the hotels project's API, checks the status, and returns the JSON or the file."""

    def __init__(self, client: Client, slug="hotels"):
        self.client, self.root = client, f"/api/projects/{slug}/"

    def __call__(self, method, path, body=None, status=200):
        send = getattr(self.client, method)
        if method == "get":
            response = send(self.root + path, body)
        else:
            response = send(self.root + path, body or {}, content_type="application/json")
        assert response.status_code == status, response.getvalue()
        is_json = response.headers.get("Content-Type") == "application/json"
        return response.json() if is_json else response.getvalue()

    def refusal(self, method, path, body=None):
        return self(method, path, body, status=400)["detail"]


@pytest.fixture
def api_for(client_for):
    return lambda who, slug="hotels": Api(client_for(who), slug)


@pytest.fixture
def api(api_for, researcher):
    return api_for(researcher)
