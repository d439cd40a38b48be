"""The scores of a version's runs, with intervals and paired tests."""

from typing import Any

from django.http import Http404, HttpResponseBase
from django.urls import path
from rest_framework import serializers

from annotation.api.base import File, JobReply, endpoint
from benchmark import downloads
from benchmark.api.base import AnalystView, ReportTableReply, check_choice, interval_field
from benchmark.models import Version
from benchmark.scores import asking, markup
from benchmark.scores.results import ALL, HUMAN
from benchmark.scores.tables import Ranking, Sheet
from jobs.models import Job
from modeling.examples import SPLITS
from modeling.metrics.registry import METRICS


class LeaderboardQuery(serializers.Serializer):
    split = serializers.ChoiceField([*SPLITS, ALL], required=False)
    family = serializers.CharField(required=False, help_text="Which metrics, from `families`.")
    column = serializers.CharField(required=False, help_text="The `slug` of the column to rank by.")
    baseline = serializers.IntegerField(required=False, help_text="The `number` of a run.")
    by = serializers.ChoiceField(
        ["metric", "category"], required=False, help_text="What the table's columns are."
    )


class RankedRunReply(serializers.Serializer):
    number = serializers.IntegerField(help_text=f"The run's. {HUMAN} is the human upper bound.")
    name = serializers.CharField()
    mean = serializers.FloatField()
    interval = interval_field()
    examples = serializers.IntegerField()
    is_whole = serializers.BooleanField(help_text="If not, it is neither ranked nor tested.")
    p_values = serializers.DictField(
        child=serializers.FloatField(),
        help_text="Against each other run, by its number, with Holm's correction.",
    )


class RankingReply(serializers.Serializer):
    slug = serializers.CharField()
    title = serializers.CharField()
    signature = serializers.CharField()
    higher_is_better = serializers.BooleanField(allow_null=True)
    results = RankedRunReply(many=True, help_text="The best first.")


class StandingsReply(serializers.Serializer):
    split = serializers.CharField()
    family = serializers.CharField()
    column = serializers.CharField()
    families = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()), help_text="Of each split."
    )
    lacking = serializers.DictField(
        child=serializers.IntegerField(), help_text="Metrics on request, and the runs without each."
    )
    verdict = serializers.CharField()
    columns = RankingReply(many=True)
    table = ReportTableReply()


class LeaderboardReply(serializers.Serializer):
    jobs = JobReply(many=True, help_text="Those that are changing it, or have failed to.")
    standings = StandingsReply(allow_null=True, help_text="Null while there are no scores.")


class AddMetricsBody(serializers.Serializer):
    metrics = serializers.ListField(child=serializers.ChoiceField(list(METRICS)), min_length=1)


def _sheet(version: Version, asked: dict[str, Any]) -> Sheet | None:
    if sheet := asking.current_sheet(version, asked):
        menu = dict(sheet.board.splits)
        tested = {str(number) for one in sheet.rankings for number in one.places}
        check_choice("split", asked.get("split"), menu)
        check_choice("family", asked.get("family"), menu[sheet.split])
        check_choice("column", asked.get("column"), [one.slug for one in sheet.rankings])
        check_choice("baseline", asked.get("baseline"), sorted(tested))
        check_choice("by", asked.get("by"), ["metric", *["category"] * sheet.is_by_category])
    return sheet


def _ranking(ranking: Ranking, names: dict[int, str]) -> dict[str, Any]:
    results = []
    for number, result in ranking.results.items():
        tests = {n: p for n in ranking.places if (p := ranking.p_value(number, n)) is not None}
        results.append(result._asdict() | {"name": names[number], "p_values": tests})
    return {
        "slug": ranking.slug,
        "title": str(ranking.head),
        "signature": ranking.label.signature,
        "higher_is_better": ranking.label.higher_is_better,
        "results": results,
    }


def _standings(sheet: Sheet) -> dict[str, Any]:
    return {
        "split": sheet.split,
        "family": sheet.family,
        "column": sheet.focus.slug,
        "families": dict(sheet.board.splits),
        "lacking": dict(sheet.board.lacking),
        "verdict": markup.verdict(sheet),
        "columns": [_ranking(ranking, sheet.names) for ranking in sheet.rankings],
        "table": sheet.shown,
    }


class Leaderboard(AnalystView):
    @endpoint(query=LeaderboardQuery, reply=LeaderboardReply)
    def get(self, version: int) -> dict[str, Any]:
        """Read one table of the leaderboard.

        If it is behind the runs, this starts a job that renews it. Wait for `jobs` and read again.
        """
        found = self.dataset(version)
        sheet = _sheet(found, self.query())
        return {"jobs": asking.unfinished_jobs(found), "standings": sheet and _standings(sheet)}


class SheetView(AnalystView):
    def sheet(self, version: int) -> Sheet:
        if sheet := _sheet(self.dataset(version), self.query()):
            return sheet
        raise Http404


class TableFile(SheetView):
    @endpoint(query=LeaderboardQuery, reply=File("*/*"))
    def get(self, version: int, extension: str) -> HttpResponseBase:
        """Download one table of the leaderboard, as `csv`, `md` or `tex`."""
        return downloads.leaderboard_table(self.sheet(version), extension)


class Plot(SheetView):
    @endpoint(query=LeaderboardQuery, reply=File(downloads.PDF))
    def get(self, version: int) -> HttpResponseBase:
        """Download a column's plot, once it is drawn."""
        return downloads.leaderboard_plot(self.sheet(version))

    @endpoint(query=LeaderboardQuery, reply=JobReply, status=202)
    def post(self, version: int) -> Job:
        """Draw a plot for each column of a table."""
        return asking.ask_for_plots(self.sheet(version))


class Metrics(AnalystView):
    @endpoint(body=AddMetricsBody, reply=JobReply, status=202)
    def post(self, version: int) -> Job:
        """Compute more metrics, for all runs that lack them."""
        return asking.ask_for_metrics(self.dataset(version), self.body()["metrics"])


urlpatterns = [
    path("versions/<int:version>/leaderboard/", Leaderboard.as_view()),
    path("versions/<int:version>/leaderboard/table.<slug:extension>", TableFile.as_view()),
    path("versions/<int:version>/leaderboard/plot.pdf", Plot.as_view()),
    path("versions/<int:version>/leaderboard/metrics/", Metrics.as_view()),
]
