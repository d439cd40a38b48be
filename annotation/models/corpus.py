"""What a project annotates: entities, their documents, and the items made from them."""

from django.db import models
from django.db.models.functions import Lower

from annotation.models.projects import Project


class Entity(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="entities", db_index=False)
    key = models.TextField()  # its id in the imported files and in exports
    name = models.TextField(blank=True)
    region = models.TextField(blank=True)  # a product's category
    # Set once, by a finished dataset's import or the first version that holds the entity.
    split = models.CharField(max_length=10, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_entity_a_key")]
        indexes = [models.Index("project", Lower("name"), "id", name="entities_by_name")]

    def __str__(self) -> str:
        return self.name or self.key


class Document(models.Model):
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="documents", db_index=False)
    key = models.TextField()  # its id in the imported file, or one made from its text
    text = models.TextField()  # a review, or an answer
    question = models.TextField(blank=True, db_default="")
    question_id = models.TextField(blank=True, db_default="")
    question_type = models.TextField(blank=True, db_default="")
    digest = models.CharField(max_length=32)  # of key and texts: importing twice adds nothing
    word_count = models.PositiveIntegerField()
    sentence_spans = models.JSONField()  # [[start, end], ...] in code points

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entity", "digest"], name="document_once")]

    def __str__(self) -> str:
        return self.key


class Item(models.Model):
    """What becomes one benchmark example."""

    class State(models.TextChoices):
        DRAFT = "draft", "Not started"
        ACTIVE = "active", "In progress"
        DONE = "done", "Finished"
        WITHDRAWN = "withdrawn", "Removed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="items", db_index=False)
    key = models.TextField()  # its entities' keys, joined by "|"
    title = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # The first stage with unresolved tasks, while the item is active.
    stage = models.ForeignKey("annotation.Stage", models.SET_NULL, null=True, related_name="items")
    # {part: [text, ...]} once done. An empty text is a writer's "nothing to say".
    references = models.JSONField(null=True)
    # A product's {"raw_summary", "passages": [{"origin", "rewrites"}, ...]}, in its side's order.
    extras = models.JSONField(null=True)
    is_imported = models.BooleanField(default=False)  # it came finished, and has no tasks

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_item_a_key")]
        indexes = [
            models.Index(fields=["project", "id"], name="items_in_order"),
            models.Index(fields=["project", "state"], name="items_by_state"),
            models.Index(fields=["project", "state", "stage", "is_imported"], name="item_counts"),
        ]

    def __str__(self) -> str:
        return self.title


class Side(models.Model):
    """One of an item's entities, with the documents chosen for it."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="sides", db_index=False)
    position = models.PositiveSmallIntegerField()
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="sides")
    document_ids = models.JSONField()  # in reading order

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["item", "position"], name="one_side")]

    def __str__(self) -> str:
        return str(self.entity)
