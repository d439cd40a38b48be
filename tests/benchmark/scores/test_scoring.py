import subprocess
import sys

import pytest

from benchmark import scores, snapshots
from benchmark.models import Score
from benchmark.scores import updating
from modeling.errors import InputError
from modeling.metrics import entailment, rouge
from modeling.metrics.registry import METRICS
from tests.benchmark.scores.conftest import opening


def column(run, key):
    [found] = [(label, values) for label, values in scores.values(run).items() if label.key == key]
    return found


def test_values_line_up_with_their_entries(hotels, add_run):
    run = add_run(hotels, "A", lambda n: n % 7 + 1, split="test", skip=[6])
    label, values = column(run, "common.rouge2")
    examples = list(snapshots.examples(hotels))
    assert values == {
        n: rouge.score(opening(n % 7 + 1), examples[n].references["common"]).rouge2
        for n in [4, 5, *range(7, 16)]
    }
    assert label.signature == f"{METRICS['rouge'].signature()}|data:{hotels.digest[:12]}"


def test_scoring_again_changes_nothing(three):
    before = list(Score.objects.values_list("pk"))
    scores.score_run(three[0])
    assert list(Score.objects.values_list("pk")) == before


def test_a_run_that_is_removed_while_it_is_scored_is_skipped(hotels, three):
    def remove(*_):
        hotels.runs.filter(name="Good").delete()

    updating.add_metrics(hotels, ["rouge_first"], remove)
    scored = Score.objects.filter(metric="rouge_first").values_list("run__name", flat=True)
    assert set(scored) == {None, "Poor <i>", "Close"}


def test_verdicts_are_stored_even_if_another_metric_fails(version, add_run, monkeypatch):
    def fail(*_):
        raise InputError("No such model.")

    def entailed(claims, *_):
        return {claim for claim in claims if "pool" in claim.sentence}

    monkeypatch.setattr(METRICS["bertscore"], "score", fail)
    monkeypatch.setattr(entailment, "_entailed", entailed)
    run = add_run(version, "A", lambda n: n, split="test", parts=["a"])
    last = version.entries.last()
    assert scores.supported_sentences(run, last) is None
    with pytest.raises(InputError, match="BERTScore: No such model"):
        updating.add_metrics(version, ["bertscore", "support", "counterpart_support"])
    assert scores.supported_sentences(run, last) == {"a": [True]}
    assert scores.supported_sentences(run, version.entries.first()) is None


def test_the_page_loads_no_numerical_library():
    script = (
        "import django, sys; django.setup();"
        "import benchmark.views.leaderboard, benchmark.background.scores;"
        "print({'numpy', 'scipy', 'matplotlib', 'torch'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
