"""Invented hotels and reviews, put together from model-written phrases. Needs Django set up."""

import random
from itertools import accumulate

from annotation.models import Document, Entity, Item, Project, Sentence, Side
from perf.rows import Rows

REVIEWS_A_HOTEL = 3
CITIES = ["Zürich", "Lisbon", "Kraków", "Oslo", "Málaga", "Boston", "Kyoto", "Tromsø", "Lyon"]
NAMES = ["Alder", "Bellevue", "Corvina", "Dorado", "Élysée", "Fontana", "Granary", "Harbour"]
KINDS = ["Hotel", "Inn", "Lodge", "Suites", "Palace", "Guesthouse", "Residence"]
THINGS = {
    "general": "hotel|stay|price|whole place|décor|lobby|weekend rate|building",
    "staff": "receptionist|porter|night manager|concierge|housekeeping|check-in|waiter",
    "food": "breakfast|coffee|café|dinner menu|buffet|crème brûlée|bar|room service",
    "location": "street|walk to the station|neighbourhood|view|way to the beach|square",
    "room": "bed|bathroom|shower|balcony|air conditioning|wardrobe|carpet|pillow",
}
VERDICTS = [
    "lovely",
    "disappointing",
    "better than we expected",
    "nothing special",
    "first rate",
    "a little tired",
    "100% as described",
    "hard to fault",
    "rather poor",
    "a pleasant surprise",
    "just about adequate",
    "superb",
]
ASIDES = [
    "for the money",
    "on both nights",
    "even in August",
    "according to my wife",
    "despite the reviews",
    "when we arrived",
    "for a family of four",
    "by local standards",
    "all week",
    "once the rain stopped",
]


def opinion(rng: random.Random, aspect: str) -> str:
    thing = rng.choice(THINGS[aspect].split("|"))
    return f"The {thing} was {rng.choice(VERDICTS)} {rng.choice(ASIDES)}."


class Hotels:
    def __init__(self, project: Project, rows: Rows, rng: random.Random) -> None:
        self.project, self.rows, self.rng = project, rows, rng
        self.aspects = dict(project.aspects.filter(name__in=THINGS).values_list("name", "pk"))

    def add_pair(self) -> Item:
        """Write all of a pair but its item, which is returned unsaved."""
        item = Item(pk=self.rows.next_id(Item), project=self.project)
        city = self.rng.choice(CITIES)
        aspects = self.rng.sample(list(THINGS), self.rng.randint(4, 5))
        a, b = (self._add_side(item, position, city, aspects) for position in (0, 1))
        item.key, item.title = f"{a.key}|{b.key}", f"{a} vs {b}"
        self.rows.flush()
        return item

    def _add_side(self, item: Item, position: int, city: str, aspects: list[str]) -> Entity:
        rng, rows = self.rng, self.rows
        pk, side = rows.next_id(Entity), rows.next_id(Side)
        name = f"{rng.choice(NAMES)} {rng.choice(KINDS)} {city} {pk}"
        rows.add(Entity, project_id=self.project.pk, key=f"h{pk}", name=name, region=city)
        spoken_of = [aspect for aspect in aspects for _ in range(rng.randint(2, 4))]
        reviews = [
            self._add_review(pk, side, spoken_of[first::REVIEWS_A_HOTEL])
            for first in range(REVIEWS_A_HOTEL)
        ]
        rows.add(Side, item_id=item.pk, position=position, entity_id=pk, document_ids=reviews)
        return Entity(key=f"h{pk}", name=name)

    def _add_review(self, entity: int, side: int, aspects: list[str]) -> int:
        texts = [opinion(self.rng, aspect) for aspect in aspects]
        starts = accumulate((len(text) + 1 for text in texts), initial=0)
        spans = [(start, start + len(text)) for start, text in zip(starts, texts, strict=False)]
        pk, review = self.rows.next_id(Document), " ".join(texts)
        self.rows.add(
            Document,
            entity_id=entity,
            key=f"r{pk}",
            text=review,
            digest=str(pk),
            word_count=len(review.split()),
            sentence_spans=spans,
        )
        for aspect, text, (start, end) in zip(aspects, texts, spans, strict=True):
            self.rows.add(
                Sentence,
                side_id=side,
                document_id=pk,
                start=start,
                end=end,
                text=text,
                aspect_id=self.aspects[aspect],
                confidence=self.rng.randrange(40, 100),
            )
        return pk
