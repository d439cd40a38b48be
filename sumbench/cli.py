"""The `sumbench` command: Django's command runner, with a help page of our commands alone."""

import os
import signal
import sys
from difflib import get_close_matches
from importlib.metadata import version

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from jobs import processes

HELP = """\
From raw reviews to a published summarization benchmark and a comparison of models.

Usage: sumbench COMMAND [OPTIONS]

Commands:
{commands}

Start with `sumbench serve --demo`. For a command's options, run `sumbench COMMAND --help`.
State lives in {data}; set SUMBENCH_DATA to use another folder."""


def main() -> None:
    # A variable left over from another Django project must not choose our settings.
    os.environ["DJANGO_SETTINGS_MODULE"] = "sumbench.settings"
    processes.unwind_when_told()
    try:
        dispatch(*sys.argv[1:])
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def dispatch(name: str = "help", *arguments: str) -> None:
    if name in ("--version", "version"):
        print(f"sumbench {version('sumbench')}")
        return
    django.setup()
    if name == "help" and arguments:
        dispatch(arguments[0], "--help")
    elif name in ("help", "--help", "-h"):
        print(overview())
    elif (module := name.replace("-", "_")) in get_commands():
        execute_from_command_line(["sumbench", module, *arguments])
    else:
        guess = "".join(f" Did you mean {n}?" for n in get_close_matches(name, our_commands(), 1))
        sys.exit(f"Error: There is no command {name!r}.{guess} `sumbench --help` lists them all.")


def our_commands() -> list[str]:
    names = (name for name, app in get_commands().items() if app == "sumbench")
    return sorted(name.replace("_", "-") for name in names)


def overview() -> str:
    width = max(map(len, our_commands()))
    lines = [f"  {name:{width}}  {summary(name)}" for name in our_commands()]
    return HELP.format(commands="\n".join(lines), data=settings.DATA_DIR)


def summary(name: str) -> str:
    description = load_command_class("sumbench", name.replace("-", "_")).help
    return " ".join(description.split()).split(". ")[0].rstrip(".")
