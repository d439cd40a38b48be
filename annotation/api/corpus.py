"""The imported entities (hotels or products) and their documents (reviews or QA pairs)."""

from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers

from annotation import access
from annotation.api.base import Page, Paged, ProjectView, endpoint
from annotation.api.replies import DeletedReply
from annotation.corpus import browsing, removal
from annotation.models import Document, Entity


class EntityQuery(serializers.Serializer):
    search = serializers.CharField(
        default="", allow_blank=True, help_text="Words that are all in its name, key or region."
    )


class CorpusReply(serializers.Serializer):
    entities = serializers.IntegerField()
    documents = serializers.IntegerField()
    regions = serializers.IntegerField()


class EntityReply(serializers.ModelSerializer):
    class Meta:
        model = Entity
        fields = ["id", "key", "name", "region", "split"]


class CountedEntityReply(EntityReply):
    documents = serializers.IntegerField(source="document_count")

    class Meta(EntityReply.Meta):
        fields = [*EntityReply.Meta.fields, "documents"]


class DocumentReply(serializers.ModelSerializer):
    class Meta:
        model = Document
        fields = ["id", "key", "text", "question", "question_id", "question_type", "word_count"]


class Corpus(ProjectView):
    roles = access.LEADS

    @endpoint(reply=CorpusReply)
    def get(self) -> dict[str, int]:
        """Count the corpus."""
        return browsing.totals(self.project)

    @endpoint(reply=DeletedReply)
    def delete(self) -> dict[str, int]:
        """Delete the whole corpus, unless an item uses some of it."""
        return {"deleted": removal.clear(self.project)}


class Entities(ProjectView):
    roles = access.LEADS

    @endpoint(query=EntityQuery, reply=Paged(CountedEntityReply))
    def get(self) -> Page:
        """List or search the entities."""
        page = self.page(browsing.entities(self.project, **self.query()).order_by("pk"))
        counted = browsing.with_document_counts(page.results)
        page.results = [vars(entity) | {"document_count": count} for entity, count in counted]
        return page


class OneEntity(ProjectView):
    roles = access.LEADS

    @endpoint(reply=EntityReply)
    def get(self, entity: int) -> Entity:
        """Read an entity."""
        return self.project.entities.get(pk=entity)


class Documents(ProjectView):
    roles = access.LEADS

    @endpoint(reply=Paged(DocumentReply))
    def get(self, entity: int) -> QuerySet[Document]:
        """List an entity's documents."""
        return self.project.entities.get(pk=entity).documents.all()


urlpatterns = [
    path("corpus/", Corpus.as_view()),
    path("entities/", Entities.as_view()),
    path("entities/<int:entity>/", OneEntity.as_view()),
    path("entities/<int:entity>/documents/", Documents.as_view()),
]
