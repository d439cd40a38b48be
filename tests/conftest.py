import os
from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.test import Client
from hypothesis import settings as hypothesis_settings

from annotation import projects
from annotation.models import Role

if "PYTEST_XDIST_WORKER" in os.environ:
    # Each worker has about one core, and torch's spare threads would spin on the others'.
    os.environ["OMP_NUM_THREADS"] = "1"

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
hypothesis_settings.load_profile("seeded")

pytest.register_assert_rewrite("tests.fixtures")  # One may import another before it is loaded.
pytest_plugins = [
    f"tests.fixtures.{path.stem}"
    for path in sorted(Path(__file__).parent.glob("fixtures/[a-z]*.py"))
]

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything is installed, so a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip(f"the public data is not in {SHARED}")
    return SHARED


@pytest.fixture
def project(db):
    owner = User.objects.create_user("lead")
    return projects.create(name="Hotels", slug="hotels", workflow="comparative", lead=owner)


@pytest.fixture
def join(project):
    def add(username, role=Role.ANNOTATOR):
        user = User.objects.create_user(username)
        return projects.add_member(project, user=user, role=role)

    return add


@pytest.fixture
def lead(project):
    return project.members.get(user__username="lead")


@pytest.fixture
def researcher(join):
    return join("researcher", Role.RESEARCHER)


@pytest.fixture
def annotator(join):
    return join("annotator")


@pytest.fixture
def outsider(db):
    return User.objects.create_user("outsider")


@pytest.fixture
def client_for():
    """Return a client signed in as a member or a user."""

    def sign_in(who):
        client = Client()
        client.force_login(getattr(who, "user", who))
        return client

    return sign_in
