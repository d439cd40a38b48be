from decimal import Decimal

import pytest
from django.db.models import F

from annotation.dashboard import rates
from annotation.models import Desk


@pytest.fixture
def book(labelling):
    """Add to a desk's totals, as so much work would."""

    def add(member, stage=labelling, **more):
        desk, _ = Desk.objects.get_or_create(member=member, stage=stage)
        Desk.objects.filter(pk=desk.pk).update(**{k: F(k) + v for k, v in more.items()})

    return add


@pytest.fixture
def price(lead, labelling):
    def set_rate(amount, basis="task", member=None, stage=labelling, **options):
        return rates.set_rate(lead, stage, member, amount=Decimal(amount), basis=basis, **options)

    return set_rate


@pytest.fixture
def terms(lead):
    def set_terms(currency="USD", fee="0", floor="0", **others):
        amounts = {"fee_percent": Decimal(fee), "wage_floor": Decimal(floor)}
        return rates.set_terms(lead, currency=currency, **amounts, **others)

    return set_terms
