import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.dataset_statistics import describe
from modeling.formats.datasets import read_examples
from modeling.metrics import comparisons
from modeling.metrics.base import human_bound, mean
from modeling.metrics.distinctiveness import distinctiveness
from modeling.metrics.registry import METRICS
from tests.modeling.metrics.scoring import by_key, product, scored
from tests.modeling.pairs import pair, source

texts = st.lists(st.sampled_from(["the", "pool", "pools", "warm", "."]), max_size=8).map(" ".join)


def hotels(key="", **references):
    return pair(
        source(f"a{key}", "The pool is warm."), source(f"b{key}", "Thin walls."), **references
    )


@pytest.fixture(scope="module")
def cocotrip(shared):
    return read_examples([shared / "cocotrip/test.json"])


def bound(name, examples):
    return {key: mean(v) for key, v in by_key(human_bound(METRICS[name], examples)).items()}


def test_listing_the_metrics_and_retrieving_load_no_large_library():
    script = (
        "import sys, modeling.metrics.registry as r, modeling.evidence as e;"
        "[m.signature() for m in r.METRICS.values()]; e.retrieve(['pools'], ['pool']);"
        "print([name for name in ('numpy', 'nltk', 'torch') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_every_metric_has_its_own_signature():
    assert len({metric.signature() for metric in METRICS.values()}) == len(METRICS)


def test_what_applies_depends_on_the_workflow_and_on_sources():
    def names(example):
        return {name for name, metric in METRICS.items() if metric.applies(example)}

    anywhere = {"rouge", "rouge_first", "bertscore", "bertscore_deberta", "length"}
    assert names(product("x")) == anywhere
    assert names(product("x", answers=["Yes."])) == anywhere | {"support", "novel_ngrams"}
    assert names(hotels()) == set(METRICS)
    bare = pair(source("a"), source("b"))
    assert set(METRICS) - names(bare) == {"support", "counterpart_support", "novel_ngrams"}


def test_the_human_upper_bound_of_cocotrip(cocotrip):
    expected = [47.10, 12.92, 25.92, 51.82, 19.16, 39.45]
    assert list(bound("rouge", cocotrip).values()) == pytest.approx(expected, abs=0.005)


def test_the_distinctiveness_of_cocotrips_references(cocotrip):
    assert bound("distinctiveness", cocotrip)["distinctiveness"] == pytest.approx(71.97, abs=0.005)


def test_novel_ngrams_of_references_are_those_of_the_dataset_statistics(cocotrip):
    expected = [share for row in describe(cocotrip) for share in row["novel"]]
    assert list(bound("novel_ngrams", cocotrip).values()) == pytest.approx(expected, abs=0.005)


def test_one_reference_gives_no_human_bound_against_references():
    assert human_bound(METRICS["rouge"], [product("warm pool")]) == {}
    examples = [product("warm pool"), product("warm pool", "cold pool")]
    assert by_key(human_bound(METRICS["rouge"], examples))["summary.rouge1"] == [None, 50]
    assert by_key(human_bound(METRICS["length"], examples)) == {"summary.length": [2, 2]}


def test_contrastive_and_common_are_apart_and_a_pair_has_one_value():
    example = hotels(a=["warm pool"], b=["thin walls"], common=["good staff"])
    found = scored("rouge", [example], [{"a": "warm pool", "b": "", "common": "good bar"}])
    assert (found["contrastive.rouge1"], found["common.rouge1"]) == ([50], [50])
    assert (found["contrastive.rouge2"], found["common.rouge2"]) == ([50], [0])


def test_a_part_with_no_output_or_no_reference_is_not_scored():
    examples = [hotels(a=["pool"], b=["walls"]), hotels(a=["pool"], b=["walls"], common=["bar"])]
    found = scored(
        "rouge", examples, [{"a": "pool", "b": "walls", "common": "x"}, {"common": "bar"}]
    )
    assert (found["contrastive.rouge1"], found["common.rouge1"]) == ([100, None], [None, 100])


def test_the_first_reference_alone_has_its_own_columns():
    examples, outputs = [product("warm pool", "thin walls")], [{"summary": "warm pool"}]
    assert scored("rouge", examples, outputs)["summary.rouge1"] == [50]
    assert scored("rouge_first", examples, outputs)["summary.rouge1_first"] == [100]


def test_distinctiveness_counts_bags_of_stems_and_punctuation():
    # In any: pool twice, warm, bar and the stop. In two or more: pool once, and the stop.
    assert distinctiveness({"a": "Pool pools.", "b": "Warm pool.", "common": "Bar."}) == 60
    assert distinctiveness({"a": "Pool.", "b": "Bar."}) is None
    assert distinctiveness({"a": "", "b": "", "common": ""}) is None


@given(texts, texts, texts.filter(bool))
def test_distinctiveness_is_bounded_and_ignores_which_summary_is_which(a, b, common):
    found = distinctiveness({"a": a, "b": b, "common": common})
    assert 0 <= found <= 100
    assert found == distinctiveness({"a": common, "b": a, "common": b})
    assert distinctiveness({"a": common, "b": common, "common": common}) == 0


def test_intra_scores_compare_the_two_contrastive_summaries():
    found = scored("intra_rouge", [hotels()], [{"a": "warm pool", "b": "cold pool", "common": "x"}])
    assert found["contrastive.intra_rouge1"] == [50]
    assert not any(key.startswith("common") for key in found)


def test_inter_scores_compare_a_common_summary_with_every_other():
    outputs = [{"common": text} for text in ("warm pool", "warm pool", "cold pool")]
    examples = [hotels(n) for n in range(3)]
    assert scored("inter_rouge", examples, outputs)["common.inter_rouge1"] == [75, 75, 50]
    assert scored("inter_rouge", examples[:1], outputs[:1])["common.inter_rouge1"] == [None]


def test_among_many_pairs_inter_scores_take_the_same_few_in_any_order(monkeypatch):
    examples = [hotels(n) for n in range(9)]
    outputs = [{"common": "pool " * n + "bar"} for n in range(9)]
    with_all = scored("inter_rouge", examples, outputs)["common.inter_rouge1"]
    monkeypatch.setattr(comparisons, "MOST_OTHER_PAIRS", 2)
    forward = scored("inter_rouge", examples, outputs)["common.inter_rouge1"]
    backward = scored("inter_rouge", examples[::-1], outputs[::-1])["common.inter_rouge1"]
    assert with_all != forward == backward[::-1]


def test_ngrams_are_novel_unless_in_the_summarys_own_source():
    outputs = [{"a": "The pool", "b": "The pool", "common": "Thin pool"}]
    found = scored("novel_ngrams", [hotels()], outputs)
    assert (found["contrastive.novel1"], found["common.novel1"]) == ([50], [0])
    assert (found["common.novel2"], found["common.novel3"]) == ([100], [None])


@pytest.mark.parametrize("name", [name for name, m in METRICS.items() if not m.uses_model])
@given(
    st.lists(
        st.fixed_dictionaries({"a": texts, "b": texts, "common": texts}), min_size=4, max_size=4
    )
)
def test_systems_score_together_as_they_do_alone(name, outputs):
    first = hotels(a=["warm pool"], b=["the pool", "pools"], common=["the"])
    examples = [first, replace(first, sources=hotels(2).sources)]
    systems, metric = [outputs[:2], outputs[2:]], METRICS[name]
    assert metric.score(examples, systems) == [metric.score(examples, [s])[0] for s in systems]
    assert not any(metric.score([], [[]])[0].values())
