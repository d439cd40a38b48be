"""The aspects that a comparative project's sentences are grouped by, and what teaches them."""

from typing import Any

from django.db.models import Count, QuerySet
from django.urls import path
from rest_framework import serializers

from annotation.api.base import JobReply, Page, Paged, endpoint
from annotation.api.pairs import PairsView
from annotation.aspects import browsing, definitions, forms, grouping, labels
from annotation.aspects.changes import open_sentences, training_of
from annotation.models import Aspect, LabelFile, Sentence
from jobs.models import Job
from modeling.aspects.definitions import MOST_ASPECTS, hotel_aspects, parse_aspects


class ShiftBody(serializers.Serializer):
    places = serializers.IntegerField(
        min_value=-MOST_ASPECTS, max_value=MOST_ASPECTS, help_text="Negative moves it up."
    )


class AspectReply(serializers.ModelSerializer):
    is_in_use = serializers.BooleanField(help_text="Tasks were built from its sentences.")

    class Meta:
        model = Aspect
        fields = ["id", "name", "description", "examples", "is_in_use"]


class AspectsReply(serializers.Serializer):
    aspects = AspectReply(many=True)
    job = JobReply(allow_null=True, help_text="Groups the sentences that lost their aspect.")


class AspectCountReply(serializers.Serializer):
    aspect = serializers.IntegerField(source="aspect.pk")
    name = serializers.CharField(source="aspect.name")
    counts = serializers.ListField(
        child=serializers.IntegerField(), help_text="One in all or, for one pair, one a side."
    )
    share = serializers.FloatField()


class SentenceReply(serializers.ModelSerializer):
    item = serializers.IntegerField(source="side.item_id")
    entity = serializers.IntegerField(source="side.entity_id")

    class Meta:
        model = Sentence
        fields = ["id", "text", "aspect", "confidence", "item", "entity", "document"]


class ClassifierReply(serializers.Serializer):
    encoder = serializers.CharField(help_text="Empty for the default.")
    is_stale = serializers.BooleanField(help_text="It has something new to learn.")
    report = serializers.DictField(allow_null=True, help_text="How the last training went.")
    moves = serializers.IntegerField(help_text="Sentences that a lead has moved.")
    ungrouped = serializers.IntegerField(help_text="Sentences that have no aspect yet.")
    job = JobReply(allow_null=True)


class LabelFileReply(serializers.ModelSerializer):
    labels = serializers.IntegerField(source="label_count")
    skipped = serializers.SerializerMethodField()

    class Meta:
        model = LabelFile
        fields = ["id", "name", "labels", "skipped", "created_at"]

    def get_skipped(self, file: LabelFile) -> int:
        return len(file.skipped)


class SkippedLabelReply(serializers.Serializer):
    place = serializers.CharField()
    reason = serializers.CharField()


class AspectsView(PairsView):
    def aspects(self) -> QuerySet[Aspect]:
        return definitions.with_use(self.project)

    def regrouped(self) -> dict[str, Any]:
        return {"aspects": self.aspects(), "job": grouping.request_grouping(self.project)}

    def files(self) -> QuerySet[LabelFile]:
        return self.project.label_files.annotate(label_count=Count("labels"))


class Aspects(AspectsView):
    @endpoint(reply=AspectReply(many=True))
    def get(self) -> QuerySet[Aspect]:
        """List the aspects in their order."""
        return self.aspects()

    @endpoint(body=forms.AspectForm, reply=AspectReply, status=201)
    def post(self) -> Aspect:
        """Add an aspect."""
        return self.aspects().get(pk=definitions.add(self.project, self.form().definition()).pk)

    @endpoint(body=forms.DomainForm, reply=AspectsReply)
    def put(self) -> dict[str, Any]:
        """Replace all aspects and their labels, before any pair has started."""
        definitions.replace_all(self.project, parse_aspects(self.body()["aspects"].splitlines()))
        return self.regrouped()


class RestoreAspects(AspectsView):
    @endpoint(reply=AspectsReply)
    def post(self) -> dict[str, Any]:
        """Replace all aspects with the six for hotels."""
        definitions.replace_all(self.project, hotel_aspects())
        return self.regrouped()


class OneAspect(AspectsView):
    @endpoint(body=forms.AspectForm, reply=AspectReply)
    def patch(self, aspect: int) -> Aspect:
        """Change an aspect's name, description or examples."""
        found = self.project.aspects.get(pk=aspect)
        definitions.edit(found, self.form(initial=vars(found)).definition())
        return self.aspects().get(pk=aspect)

    @endpoint(reply=AspectsReply)
    def delete(self, aspect: int) -> dict[str, Any]:
        """Delete an aspect and its labels."""
        definitions.delete(self.project.aspects.get(pk=aspect))
        return self.regrouped()


class ShiftAspect(AspectsView):
    @endpoint(body=ShiftBody, reply=AspectReply(many=True))
    def post(self, aspect: int) -> QuerySet[Aspect]:
        """Move an aspect up or down the list."""
        definitions.shift(self.project.aspects.get(pk=aspect), **self.body())
        return self.aspects()


class Sentences(AspectsView):
    @endpoint(query=forms.FilterForm, reply=Paged(SentenceReply))
    def get(self) -> Page:
        """List or search the sentences of the pairs."""
        chosen = self.query(self.project)
        found = browsing.find(self.project, pair=chosen["pair"], words=chosen["q"])
        rows = browsing.listed(found, aspect=chosen["aspect"], view=chosen["view"])
        return self.page(rows.select_related("side"))


class SentenceCounts(AspectsView):
    @endpoint(query=forms.SearchForm, reply=AspectCountReply(many=True))
    def get(self) -> list[browsing.Bar]:
        """Count the sentences under each aspect."""
        chosen = self.query(self.project)
        found = browsing.find(self.project, pair=chosen["pair"], words=chosen["q"])
        return browsing.bars(self.project, found, by_side=chosen["pair"] is not None)


class Moves(AspectsView):
    @endpoint(body=forms.MoveForm)
    def post(self) -> None:
        """Move up to 50 sentences of pairs that are not started to the aspect `to`."""
        given = self.body()
        labels.move(self.project, set(given["sentences"]), given["to"])

    @endpoint()
    def delete(self) -> None:
        """Forget the moves, so that the next training does not learn from them."""
        labels.forget_moves(self.project)


class Classifier(AspectsView):
    @endpoint(reply=ClassifierReply)
    def get(self) -> dict[str, Any]:
        """Read the state of the classifier."""
        training = training_of(self.project)
        return vars(training) | {
            "is_stale": training.is_stale,
            "moves": labels.moves(self.project).count(),
            "ungrouped": open_sentences(self.project).filter(aspect=None).count(),
            "job": grouping.latest_grouping(self.project),
        }

    @endpoint(body=forms.RetrainForm, reply=JobReply, status=202)
    def post(self) -> Job:
        """Retrain the classifier, and regroup the pairs that are not started."""
        given = self.body(initial={"encoder": training_of(self.project).encoder})
        return grouping.request_retraining(self.project, **given)


class LabelFiles(AspectsView):
    @endpoint(reply=Paged(LabelFileReply))
    def get(self) -> QuerySet[LabelFile]:
        """List the files of labelled sentences."""
        return self.files()

    @endpoint(body=forms.UploadForm, reply=LabelFileReply, status=201)
    def post(self) -> LabelFile:
        """Upload labelled sentences. Retrain to use them."""
        sent = self.body()["file"]
        return self.files().get(pk=labels.upload(self.project, sent.name, sent.file).pk)


class OneLabelFile(AspectsView):
    @endpoint()
    def delete(self, label_file: int) -> None:
        """Remove a file's labels."""
        labels.remove(self.project.label_files.get(pk=label_file))


class SkippedLabels(AspectsView):
    @endpoint(reply=Paged(SkippedLabelReply))
    def get(self, label_file: int) -> list[dict[str, str]]:
        """List the rows of a file that were skipped."""
        skipped = self.project.label_files.get(pk=label_file).skipped
        return [{"place": place, "reason": reason} for place, reason in skipped]


urlpatterns = [
    path("aspects/", Aspects.as_view()),
    path("aspects/restore/", RestoreAspects.as_view()),
    path("aspects/<int:aspect>/", OneAspect.as_view()),
    path("aspects/<int:aspect>/shift/", ShiftAspect.as_view()),
    path("sentences/", Sentences.as_view()),
    path("sentences/counts/", SentenceCounts.as_view()),
    path("sentences/moves/", Moves.as_view()),
    path("classifier/", Classifier.as_view()),
    path("label-files/", LabelFiles.as_view()),
    path("label-files/<int:label_file>/", OneLabelFile.as_view()),
    path("label-files/<int:label_file>/skipped/", SkippedLabels.as_view()),
]
