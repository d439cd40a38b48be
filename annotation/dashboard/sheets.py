"""A payment sheet as files. Names are read when it is downloaded, so an erased one is in none."""

import csv
import io
from dataclasses import dataclass
from decimal import Decimal

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from annotation.crowd import identity
from annotation.dashboard import money
from annotation.dashboard.earnings import HOUR
from annotation.models import Member, Payout
from modeling.spreadsheets import as_name

PROLIFIC = "prolific"


@dataclass(frozen=True)
class Row:
    pseudonym: str
    username: str
    platform: str
    platform_id: str
    tasks: int
    untimed_tasks: int
    hours: Decimal
    currency: str
    earned: Decimal
    paid: Decimal
    owed: Decimal


def rows(payout: Payout) -> list[Row]:
    ids = identity.platform_ids(Member.objects.filter(payments__payout=payout))
    return [
        Row(
            payment.member.pseudonym,
            str(payment.member),
            *ids.get(payment.member_id, ("", "")),
            payment.tasks,
            payment.untimed,
            round(Decimal(payment.seconds) / HOUR, 2),
            payout.currency,
            *(
                money.rounded(amount, payout.currency)
                for amount in (payment.earned, payment.paid_before, payment.owed)
            ),
        )
        for payment in payout.payments.select_related("member__user").order_by("member")
    ]


def as_csv(payout: Payout) -> HttpResponse:
    file = io.StringIO()
    # Quoted, so that no semicolon or tab in a name can start a cell of its own.
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(Row.__annotations__)
    for row in rows(payout):
        writer.writerow(as_name(c) if isinstance(c, str) else c for c in vars(row).values())
    # Without the mark, Excel reads UTF-8 as its own code page.
    return _download(payout, ".csv", "text/csv", "\N{BYTE ORDER MARK}" + file.getvalue())


def as_prolific_bonuses(payout: Payout) -> HttpResponse:
    """Lines of `participant id,amount` with no header, for Prolific's bulk bonus payment."""
    lines = [f"{row.platform_id},{row.owed}" for row in rows(payout) if row.platform == PROLIFIC]
    return _download(payout, "-prolific.txt", "text/plain", "\n".join(lines))


def has_prolific_workers(payout: Payout) -> bool:
    return payout.payments.filter(member__worker__platform=PROLIFIC).exists()


def _download(payout: Payout, ending: str, kind: str, text: str) -> HttpResponse:
    name = f"{payout.project.slug}-payments-{payout.number}{ending}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(text, content_type=f"{kind}; charset=utf-8", headers=headers)
