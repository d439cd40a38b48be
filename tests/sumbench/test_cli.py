import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command

from modeling.errors import InputError
from perf.site import ROOT, SUMBENCH, environment
from sumbench.management import base


@pytest.fixture
def sumbench(tmp_path):
    def run(*arguments, program=SUMBENCH, **variables):
        env = environment(tmp_path / "data") | variables
        return subprocess.run([*program, *arguments], env=env, capture_output=True, text=True)

    return run


def test_help_lists_our_commands_alone(sumbench):
    text = sumbench().stdout
    assert "\n  serve " in text and "\n  sign-in-link " in text
    assert "migrate" not in text
    assert sumbench("--help").stdout == text


def test_the_version_needs_no_data_folder(sumbench, tmp_path):
    assert sumbench("--version").stdout.startswith("sumbench 0.")
    assert not (tmp_path / "data").exists()


def test_manage_py_runs_djangos_commands_and_no_migration_is_missing(sumbench):
    result = sumbench("makemigrations", "--check", program=[sys.executable, ROOT / "manage.py"])
    assert (result.returncode, result.stdout) == (0, "No changes detected\n")


@pytest.mark.parametrize(
    "arguments, variables, message",
    [
        (["serv"], {}, "Did you mean serve?"),
        (["sign-in-link", "nobody"], {}, "There is no account named 'nobody'."),
        (["serve", "--port", "99999"], {}, "There is no port 99999."),
        (["serve"], {"SUMBENCH_URL": "example.org"}, "SUMBENCH_URL is 'example.org'"),
        (["serve"], {"SUMBENCH_URL": "http://example.org:port"}, "SUMBENCH_URL is"),
        (["serve"], {"SUMBENCH_DATA": __file__}, "as the data folder"),
        (["serve"], {"DATABASE_URL": "nonsense"}, "DATABASE_URL must look like"),
        (["worker"], {"REDIS_URL": "nonsense"}, "REDIS_URL must look like"),
    ],
)
def test_failure_is_one_message(sumbench, arguments, variables, message):
    result = sumbench(*arguments, **variables)
    assert (result.returncode, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert line.startswith("Error: ") and message in line


def test_commands_can_start_together_on_a_new_folder(sumbench):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: sumbench("sign-in-link", "--json"), range(3)))
    assert [json.loads(result.stdout)["username"] for result in results] == ["owner"] * 3


class Chatty(base.Command):
    needs_database = False

    def add_arguments(self, parser):
        parser.add_argument("path", nargs="?")

    def run(self, path, **options):
        print("A library says something.")
        self.progress(1, 2, "Half")
        if path:
            open(path).close()  # noqa: PTH123
            raise InputError("It is empty.")
        return base.Report(data={"count": 2}, text="Two.")


@pytest.mark.parametrize("options, output", [([], "Two.\n"), (["--json"], '{"count": 2}\n')])
def test_standard_output_holds_the_report_alone(capsys, options, output):
    call_command(Chatty(), *options)
    assert capsys.readouterr().out == output


def test_input_and_file_errors_become_messages(tmp_path):
    with pytest.raises(CommandError, match="It is empty"):
        call_command(Chatty(), __file__)
    with pytest.raises(CommandError, match="missing: No such file"):
        call_command(Chatty(), tmp_path / "missing")
