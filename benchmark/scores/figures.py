"""A leaderboard's plots for a paper. No web process imports this."""

from benchmark.models import Version
from benchmark.models.scores import Standing
from benchmark.scores.results import HUMAN
from benchmark.scores.tables import Ranking, names_of
from modeling import plots
from modeling.progress import Progress, silent


def draw(version: Version, split: str, family: str, progress: Progress = silent) -> None:
    """Store a PDF for each column of one table, without the runs that are not ranked."""
    wanted = Standing.objects.filter(board__version=version, split=split, family=family, plot=None)
    standings = list(wanted.select_related("board"))
    for done, standing in enumerate(standings):
        progress(done, len(standings), "Drawing")
        ranking, names = Ranking(standing), names_of(standing.board)
        points = [
            plots.Point(names[r.number], r.mean, r.interval, is_hollow=r.number == HUMAN)
            for r in ranking.results.values()
            if r.is_whole
        ]
        if points:
            plot = plots.intervals(
                points, label=f"{ranking.head}, with 95% intervals", format="pdf"
            )
            wanted.filter(pk=standing.pk).update(plot=plot)
