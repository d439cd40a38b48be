"""Amounts of a currency."""

from decimal import ROUND_HALF_UP, Decimal

from annotation.models import PayTerms, Project

ZERO = Decimal(0)
SYMBOLS = {"USD": "$", "GBP": "£", "EUR": "€", "INR": "₹", "JPY": "¥"}
WITHOUT_CENTS = {"CLP", "ISK", "JPY", "KRW", "PYG", "UGX", "VND", "XAF", "XOF"}


def terms_of(project: Project) -> PayTerms:
    return PayTerms.objects.filter(project=project).first() or PayTerms(project=project)


def rounded(amount: Decimal, currency: str, rounding: str = ROUND_HALF_UP) -> Decimal:
    return amount.quantize(Decimal(1 if currency in WITHOUT_CENTS else "0.01"), rounding)


def fee_on(amount: Decimal, terms: PayTerms) -> Decimal:
    return rounded(amount * terms.fee_percent / 100, terms.currency)


def written(amount: Decimal, currency: str, *, exactly: bool = False) -> str:
    """With `exactly`, a rate keeps its fractions of a cent."""
    shown = rounded(amount, currency)
    if exactly and shown != amount:
        shown = amount.normalize()
    return f"{SYMBOLS.get(currency, currency + chr(0xA0))}{shown:,f}"
