from modeling.audit import sample
from modeling.audit.report import audit
from modeling.formats.datasets import read_examples
from tests.modeling.audit.samples import leaking_product, product


def test_cocotrip_has_no_problem(shared):
    paths = [shared / f"cocotrip/{split}.json" for split in ("train", "dev", "test")]
    assert [found.verdict for found in audit(read_examples(paths)).findings] == ["fine"] * 5


def test_nothing_to_read_gives_no_verdict():
    assert {found.verdict for found in audit([]).findings} == {"not enough data"}


def test_examples_with_no_words_give_no_problem():
    examples = [product(key, [("?", "!"), ("?", "")], ["…", "-"]) for key in range(12)]
    assert "problem" not in {found.verdict for found in audit(examples).findings}


def test_only_the_rouge_checks_are_sampled_and_the_sample_ignores_order(monkeypatch):
    monkeypatch.setattr(sample, "SIZE", 12)
    examples = [leaking_product(key) for key in range(40)]
    found = audit(iter(examples))
    assert (found.examples, found.sampled) == (40, 12)
    assert found.findings[1].scores[0].examples == 12
    assert "40 examples" in found.findings[-1].sentence
    assert audit(reversed(examples)) == found != audit(examples, seed=1)
