"""A lead's change of a seed, before or after the work on it has begun."""

from django.db import transaction

from annotation.engine import advancing
from annotation.models import Item, Seed
from annotation.qa import seeds
from modeling.errors import InputError


@transaction.atomic
def swap(seed: Seed, document_id: int) -> None:
    """Rewrites of the old seed are kept uncounted, and a summary built on them becomes stale."""
    seed.item.project.lock()
    item = advancing.lock_item(seed.item_id)
    seed.refresh_from_db()
    if not seeds.can_be_swapped(seed) or item.state == Item.State.WITHDRAWN:
        raise InputError("This seed is no longer in use.")
    seeds.replace(seed, Seed.Fate.SWAPPED, document_id)
    if item.state != Item.State.DRAFT:
        advancing.advance(item)
