from typing import Any

from django.core.management.base import CommandParser

from annotation.erasing import people
from modeling.errors import InputError
from sumbench.management import base
from sumbench.management.commands.sign_in_link import find_user


class Command(base.Command):
    help = "Erase a person's identity from every project. Their responses stay, under pseudonyms."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--though-owed", action="store_true", help="even if they are owed pay")

    def run(self, **options: Any) -> base.Report:
        user = find_user(options["username"])
        debts = [(member.project.slug, people.owed(member)) for member in user.memberships.all()]
        owed = ", ".join(f"{amount} in {slug}" for slug, amount in debts if amount)
        if owed and not options["though_owed"]:
            raise InputError(f"{user} is still owed {owed}. Pay first, or add --though-owed.")
        pseudonyms = people.erase_account(user)
        lines = [f"Their work in {slug} stays, as {name}." for slug, name in pseudonyms.items()]
        text = "\n".join(["The account is erased.", *lines])
        return base.Report(data={"pseudonyms": pseudonyms}, text=text)
