"""schemathesis calls every operation of the OpenAPI document, with valid and invalid input.

FUZZ_EXAMPLES and FUZZ_SEED give a longer or another run. With `-s` it prints what it did.
"""

import os
from collections import Counter
from contextlib import contextmanager, suppress

import hypothesis
import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from annotation.accounts import tokens
from annotation.api import schema
from annotation.models import Task
from tests.fixtures.parrot import Parrot
from tests.fixtures.work import labels
from tests.walk import world as worlds

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 3))
SEED = int(os.environ.get("FUZZ_SEED", 0))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
# Fields of a body or a query that name a row, with its kind.
ROW_FIELDS = {"to": "aspect", "pair": "item", "annotator": "member", "source": "run"}


@contextmanager
def site():
    """The real WSGI application, which here keeps its connection and undoes each request."""
    application = get_wsgi_application()

    def answer(environ, start_response):
        with worlds.undone():
            return [b"".join(application(environ, start_response))]

    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    try:
        yield answer
    finally:
        for signal in (signals.request_started, signals.request_finished):
            signal.connect(close_old_connections)


def real_values(world, path, role):
    """A made-up id gets no further than its look-up, and a made-up answer than its check."""
    task = world.held[role] if worlds.is_at_desk(path) else Task.objects.get(pk=world.ids["task"])
    answer = labels(task) if "sentences" in task.payload else {"text": "It works well."}
    ids = world.ids | {name: world.ids[kind] for name, kind in ROW_FIELDS.items()}
    return ids | {"stage": world.names["stage"], "system": Parrot.name, "answer": answer}


def put_in(real, values):
    for name, value in values.items() if isinstance(values, dict) else ():
        if name in real and type(value) is type(real[name]):
            values[name] = real[name]


class Fuzzer:
    def __init__(self):
        self.statuses, self.faults = Counter(), {}

    def run(self, operation, world, role, credentials):
        takes_input = operation.body or operation.query
        arguments = world.arguments(operation.path, role)
        real = real_values(world, operation.path, role)
        for mode in list(GenerationMode) if takes_input else [GenerationMode.POSITIVE]:

            @hypothesis.seed(SEED)
            @hypothesis.settings(
                max_examples=EXAMPLES if takes_input else 1,
                phases=[hypothesis.Phase.generate],
                suppress_health_check=list(hypothesis.HealthCheck),
                derandomize=False,
                database=None,
            )
            @hypothesis.given(
                operation.as_strategy(generation_mode=mode, path_parameters=arguments)
            )
            def call(case):
                case.path_parameters = dict(arguments)
                if self.statuses.total() % 2:
                    put_in(real, case.body)
                    put_in(real, case.query)
                self.check(case, case.call(**credentials))

            with suppress(Unsatisfiable):  # Some shapes have no invalid value.
                call()

    def check(self, case, reply):
        label = case.operation.label
        self.statuses[label, reply.status_code] += 1
        try:
            case.validate_response(reply, checks=CHECKS)
        except FailureGroup as group:
            sent = f"query {case.query!r:.200}, body {case.body!r:.300}"
            for failure in group.exceptions:
                self.faults[label, failure.title] = f"{label}: {sent}: {failure!s:.400}"

    def report(self):
        by_status = Counter(status for _, status in self.statuses.elements())
        called = {label for label, _ in self.statuses}
        succeeded = {label for label, status in self.statuses if status < 300}
        return (
            f"{by_status.total():,} requests to {len(called)} operations, of which "
            f"{len(succeeded)} succeeded at least once. Statuses: {dict(sorted(by_status.items()))}"
        )


@pytest.mark.django_db
def test_no_input_gives_a_server_error_or_an_undocumented_reply(client, settings):
    fuzzer = Fuzzer()
    with worlds.with_parrot(), site() as application:
        built = {workflow: worlds.build(workflow, workflow) for workflow in worlds.BUILDERS}
        worlds.add_results(built["comparative"])
        loaded = schemathesis.openapi.from_wsgi("/api/schema/", application)
        for operation in (found.ok() for found in loaded.get_all_operations()):
            stated = operation.definition.raw
            for workflow, role in _turns(stated):
                world = built[workflow]
                credentials = _credentials(world.members[role].user, stated, client, settings)
                fuzzer.run(operation, world, role, credentials)
    print(fuzzer.report())
    assert not fuzzer.faults, "\n\n".join(fuzzer.faults.values())
    admitted = {label for label, status in fuzzer.statuses if status not in (401, 403, 404)}
    paths = schema.document()["paths"]
    assert admitted == {f"{method.upper()} {path}" for path in paths for method in paths[path]}


def _turns(stated):
    """Yield each project and role to call an operation in. A long run tries both workflows."""
    both = list(worlds.BUILDERS) if "FUZZ_EXAMPLES" in os.environ else ["comparative"]
    for workflow in [stated["x-workflow"]] if "x-workflow" in stated else both:
        yield workflow, "lead"
        if "annotator" in stated.get("x-roles", ()):
            yield workflow, "annotator"


def _credentials(user, stated, client, settings):
    if {"token": []} in stated["security"]:
        user.tokens.filter(name="Fuzz").delete()
        return {"headers": {"Authorization": f"Bearer {tokens.issue(user, name='Fuzz')[1]}"}}
    client.force_login(user)
    session, csrf = client.session.session_key, "a" * 32
    jar = {settings.SESSION_COOKIE_NAME: session, settings.CSRF_COOKIE_NAME: csrf}
    return {"cookies": jar, "headers": {"X-CSRFToken": csrf}}
