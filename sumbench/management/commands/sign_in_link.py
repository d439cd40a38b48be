from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandParser

from annotation.accounts import links
from modeling.errors import InputError
from sumbench import address
from sumbench.management import base


class Command(base.Command):
    help = "Print a one-time sign-in link for an account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?", help="default: the site's owner")

    def run(self, **options: Any) -> base.Report:
        user = find_user(options["username"]) if options["username"] else links.owner()
        link = address.recall() + links.sign_in_path(user)
        return base.Report(data={"username": user.username, "link": link}, text=link)


def find_user(username: str) -> User:
    user = User.objects.filter(username__iexact=username).first()
    if user is None:
        raise InputError(f"There is no account named {username!r}.")
    return user
