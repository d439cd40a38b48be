"""Versions and runs of a QA project."""

from dataclasses import replace

import pytest
from hypothesis import given

from benchmark import runs, snapshots, versions
from modeling.errors import InputError
from modeling.qa.shuffling import shuffled
from tests.modeling.exports.products import LABELLED, any_passages, product
from tests.modeling.pairs import pair, source


@given(any_passages)
def test_a_snapshot_keeps_all_of_a_product(passages):
    example = product(passages=passages, raw="Raw.", summary=["Short."])
    assert snapshots.decode(snapshots.encode(example)) == example


def test_a_pairs_snapshot_has_none_of_a_products_fields():
    assert snapshots.encode(pair(source("1", "One."), source("2"), a=["A."])) == (
        b'{"references":{"a":["A."],"b":[],"common":[]},'
        b'"sources":[["1","","",[["1-0","One."]]],["2","","",[]]],"split":"test"}\n'
    )


def test_products_are_split_80_10_10(shop_version):
    assert shop_version.sizes == {"train": 8, "dev": 1, "test": 1}


def test_only_products_made_here_are_shuffled_as_they_freeze(shop, add_finished_product):
    add_finished_product("made")
    add_finished_product("came", is_imported=True)
    frozen = {e.id: e for e in snapshots.examples(versions.freeze(shop).version)}
    assert frozen["came"].sources[0].passages == LABELLED
    made = frozen["made"]
    assert made == shuffled(replace(made, sources=(replace(made.sources[0], passages=LABELLED),)))
    assert made.raw_summary == "The sleeve fits a laptop."


def test_a_run_on_products_has_only_their_settings(shop_version):
    run = runs.create(shop_version, system="lexrank-tfidf", split="test")
    runs.execute(run)
    assert run.fitted_settings == {"summary_words": 9, "max_similarity": 0.6}
    assert run.outputs.get().summaries["summary"].startswith("Does a laptop fit? ")
    with pytest.raises(InputError, match="common_words does not apply"):
        runs.create(shop_version, system="lexrank-tfidf", settings={"common_words": 5})
