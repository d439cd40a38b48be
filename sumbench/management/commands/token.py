from typing import Any

from django.core.management.base import CommandParser

from annotation.accounts import links, tokens
from modeling.errors import InputError
from sumbench.management import base
from sumbench.management.commands.sign_in_link import find_user


class Command(base.Command):
    help = "Print a new API token for an account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?", help="default: the site's owner")
        parser.add_argument("--name", default="Command line", help="what will use it")
        parser.add_argument("--project", metavar="SLUG", help="default: all of the account's")
        parser.add_argument("--days", type=int, help="days until it expires (default: never)")
        parser.add_argument("--read-only", action="store_true", dest="is_read_only")

    def run(self, **options: Any) -> base.Report:
        user = find_user(options["username"]) if options["username"] else links.owner()
        form = tokens.TokenForm(options, user=user)
        if "project" in form.errors:
            raise InputError(f"{user} is in no project {options['project']!r}.")
        for name, faults in form.errors.items():
            raise InputError(f"--{name}: {faults[0]}")
        token, secret = tokens.issue(user, **form.cleaned_data)
        data = {"username": user.username, "token": secret, "expires_at": token.expires_at}
        return base.Report(data=data, text=secret)
