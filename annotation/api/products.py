"""Choose a QA project's products and their seeds, then start the items."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers

from annotation import access
from annotation.api.base import JobReply, Paged, ProjectView, endpoint
from annotation.api.corpus import DocumentReply
from annotation.api.items import WorkloadReply
from annotation.items import Workload
from annotation.models import Document, Seed, SeedSurvey
from annotation.qa import choosing, preparing, seeds, swapping
from jobs.models import Job


class SwapBody(serializers.Serializer):
    document = serializers.IntegerField(help_text="The id of one of the seed's substitutes.")


class SurveyReply(serializers.Serializer):
    rules = serializers.DictField()
    pairs = serializers.IntegerField(help_text="The QA pairs that the rules were applied to.")
    removed = serializers.DictField(
        child=serializers.IntegerField(), help_text="How many each rule removed."
    )
    products = serializers.DictField(
        child=serializers.IntegerField(), help_text="How many products have each number of seeds."
    )


class TooFewReply(serializers.Serializer):
    entity = serializers.IntegerField()
    questions = serializers.IntegerField(help_text="Its usable questions.")


class SeedReply(serializers.ModelSerializer):
    document = DocumentReply()
    fate = serializers.CharField(help_text="Empty while in use; else `swapped` or `unusable`.")

    class Meta:
        model = Seed
        fields = ["id", "position", "fate", "document"]


class ProductsView(ProjectView):
    roles = access.LEADS
    workflow = "qa"

    def seed(self, pk: int) -> Seed:
        return Seed.objects.get(item__project=self.project, pk=pk)


class Choose(ProductsView):
    @endpoint(body=choosing.SeedRulesForm, reply=JobReply, status=202)
    def post(self) -> Job:
        """Choose products and their seeds.

        The choice replaces the products that are not started.
        """
        return choosing.request(self.project, self.body())


class Survey(ProductsView):
    @endpoint(reply=SurveyReply)
    def get(self) -> SeedSurvey:
        """Read what the rules removed at the last choice."""
        return SeedSurvey.objects.defer("too_few").get(project=self.project)


class TooFew(ProductsView):
    @endpoint(reply=Paged(TooFewReply))
    def get(self) -> list[dict[str, Any]]:
        """List the products with too few usable questions, fullest first."""
        rows = SeedSurvey.objects.get(project=self.project).too_few
        return [{"entity": entity, "questions": questions} for entity, questions in rows]


class ProductsWorkload(ProductsView):
    @endpoint(reply=WorkloadReply(many=True))
    def get(self) -> list[Workload]:
        """Count the work in the products that are not started."""
        return preparing.workload(self.project)


class Seeds(ProductsView):
    @endpoint(reply=SeedReply(many=True))
    def get(self, item: int) -> QuerySet[Seed]:
        """List a product's seeds, present and past."""
        return self.project.items.get(pk=item).seeds.select_related("document")


class Substitutes(ProductsView):
    @endpoint(reply=Paged(DocumentReply))
    def get(self, seed: int) -> list[Document]:
        """List the QA pairs that could take a seed's place."""
        return seeds.substitutes(self.seed(seed))


class Swap(ProductsView):
    @endpoint(body=SwapBody, reply=SeedReply)
    def post(self, seed: int) -> Seed:
        """Put another QA pair in a seed's place.

        Rewrites of the old seed are kept uncounted, and a summary built on them becomes stale.
        """
        old = self.seed(seed)
        swapping.swap(old, self.body()["document"])
        return seeds.in_use(old.item).get(position=old.position)


urlpatterns = [
    path("products/choose/", Choose.as_view()),
    path("products/survey/", Survey.as_view()),
    path("products/too-few/", TooFew.as_view()),
    path("products/workload/", ProductsWorkload.as_view()),
    path("items/<int:item>/seeds/", Seeds.as_view()),
    path("seeds/<int:seed>/substitutes/", Substitutes.as_view()),
    path("seeds/<int:seed>/swap/", Swap.as_view()),
]
