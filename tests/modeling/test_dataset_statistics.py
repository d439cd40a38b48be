import pytest

from modeling.dataset_statistics import describe, tabulate
from modeling.formats.datasets import read_examples
from tests.modeling.exports.products import product, unlabelled
from tests.modeling.pairs import pair, source


def test_a_worked_example():
    one, other = source("1", "warm pool", "kind staff"), source("2", "small rooms .")
    contrastive, common = describe([pair(one, other, a=["warm pool kind rooms"], common=["rooms"])])
    # "pool kind" spans two reviews, and "rooms" is the other entity's: both are novel.
    assert contrastive == {
        "kind": "contrastive",
        "references": 1,
        "input_length": 3.5,
        "summary_length": 4,
        "novel": [25, 66.67, 100, 100],
    }
    assert (common["input_length"], common["novel"]) == (7, [0, None, None, None])


def test_cocotrip_is_near_the_papers_table_1(shared):
    files = [shared / "cocotrip" / f"{split}.json" for split in ("train", "dev", "test")]
    contrastive, common = describe(read_examples(files))
    assert common["input_length"] == pytest.approx(1529.4, rel=0.04)
    assert contrastive["summary_length"] == pytest.approx(132.9, rel=0.04)
    assert common["summary_length"] == pytest.approx(20.3, rel=0.04)
    assert contrastive["novel"] == pytest.approx([22.81, 72.41, 91.43, 97.08], abs=2.5)
    assert common["novel"] == pytest.approx([9.27, 51.75, 84.52, 95.75], abs=0.5)


def test_products_are_counted_by_category_and_together():
    pairs = unlabelled(("Red?", "Dark red."), ("Big?", "No."))
    unnamed, toys, together = rows = describe(
        [
            product("1", pairs, category="", raw="It is red.", summary=["Dark red toy"]),
            product("2", pairs[:1], category="Toys", summary=["Dark red", "Blue"]),
        ]
    )
    assert [line.title for line in tabulate(rows).lines] == [
        "No category",
        "Toys",
        "All categories",
    ]
    assert (unnamed["input_length"], unnamed["novel"]) == (9, [33.33, 50, 100, None])
    assert (toys["products"], toys["references"], toys["raw_length"]) == (1, 2, None)
    assert tabulate(rows).lines[-1].figures == ["2", "3", "7.0", "4.0", "2.0"]
    assert together["novel"][0] == 44.44
