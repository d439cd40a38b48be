import subprocess
import sys

import pytest
from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from annotation.api import schema


@pytest.fixture
def document():
    return Client().get("/api/schema/").json()


def test_the_document_is_valid_and_made_without_warnings(capsys):
    GENERATOR_STATS.reset()
    made = schema.document.__wrapped__()
    validate_schema(made)
    assert not GENERATOR_STATS, capsys.readouterr().err
    assert all(tag["description"] for tag in made["tags"])


def test_a_forms_rules_and_a_views_roles_are_in_the_document(document):
    operation = document["paths"]["/api/projects/{slug}/invites/"]["post"]
    body = operation["requestBody"]["content"]["application/json"]["schema"]
    places = body["properties"]["places"]
    assert (places["minimum"], places["maximum"], places["default"]) == (1, 1000, 3)
    assert body["properties"]["role"]["enum"] == ["lead", "researcher", "annotator"]
    assert (operation["summary"], operation["x-roles"]) == ("Make an invite link", ["lead"])


def test_the_reference_shows_every_operation(document, lead, client_for):
    client = client_for(lead)
    areas = client.get("/api/docs/").context["areas"]
    shown = "".join(client.get(f"/api/docs/{area['slug']}/").text for area in areas)
    operations = [found for methods in document["paths"].values() for found in methods.values()]
    assert [o for o in operations if f'id="{o["operationId"]}"' not in shown] == []


def test_a_web_process_starts_without_the_generator():
    code = "import sys, sumbench.wsgi, sumbench.urls; sys.exit('drf_spectacular' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
