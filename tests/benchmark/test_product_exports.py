from dataclasses import replace

import pytest

from annotation import projects
from annotation.corpus.importing import import_files
from benchmark import exports, snapshots, versions
from modeling.errors import InputError
from modeling.examples import Origin
from modeling.qa.shuffling import shuffled, with_stand_ins
from tests.modeling.exports.products import LABELLED, unlabelled

LAYOUTS = pytest.mark.parametrize("format", ["coqasum", "huggingface"])


@pytest.fixture
def imported_back(lead, tmp_path):
    def round_trip(project, format, name, **options):
        exports.save(project, format=format, out=tmp_path / name, **options)
        slug = name.removesuffix(".zip")
        other = projects.create(name="Copy", slug=slug, workflow="qa", lead=lead.user)
        import_files(other, [tmp_path / name])
        return other.versions.get()

    return round_trip


def problems(version):
    return [f["check"] for f in version.audit["findings"] if f["verdict"] == "problem"]


@LAYOUTS
@pytest.mark.parametrize("name", ["folder", "archive.zip"])
def test_products_made_here_import_back_to_the_same_hash(
    shop, add_finished_product, imported_back, format, name
):
    awkward = replace(LABELLED[1], text=' "Café" 🙂\u2028\r\n\t<b>N/A</b> ', question=" 1e3 ")
    add_finished_product("007", (*LABELLED, awkward, LABELLED[1]))
    add_finished_product("x|y", category="")
    version = versions.freeze(shop).version
    assert version.sizes["dev"] == 0
    copy = imported_back(shop, format, name)
    assert list(snapshots.examples(copy)) == list(snapshots.examples(version))
    assert copy.digest == version.digest


@LAYOUTS
def test_coqasum_comes_back_equal_in_its_order_and_without_its_leak_by_default(
    shop, shared, imported_back, format
):
    import_files(shop, [shared / "coqasum" / "qa_summary_filtered_train.json"])
    version = shop.versions.get()
    assert imported_back(shop, format, "kept", keep_order=True).digest == version.digest

    mixed = imported_back(shop, format, "mixed")
    expected = [shuffled(with_stand_ins(example)) for example in snapshots.examples(version)]
    assert list(snapshots.examples(mixed)) == expected
    assert {p.origin for p in expected[0].sources[0].passages} == {Origin.STAND_IN, Origin.UNKNOWN}
    assert "first_answers" in problems(version)
    assert "first_answers" not in problems(mixed)


def test_a_format_that_cannot_be_made_says_why(version, shop, add_finished_product, tmp_path):
    add_finished_product("B1", unlabelled(("Red?", "Yes.")), is_imported=True)
    versions.freeze(shop)
    for project, format, message in [
        (shop, "cocotrip", "qa project.*Choose from: coqasum, huggingface\\."),
        (shop, "labels", "imported with no tasks"),
        (shop, "rewrites", "has no rewrites"),
        (version.project, "coqasum", "comparative project.*Choose from: cocotrip"),
    ]:
        with pytest.raises(InputError, match=message):
            exports.save(project, format=format, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
