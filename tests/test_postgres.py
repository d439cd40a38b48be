import pytest

from tests.services import pytest_on_postgres


def test_the_concurrency_tests_also_pass_on_postgresql():
    assert pytest_on_postgres("-m", "concurrency") == pytest.ExitCode.OK
