import gzip

import pytest

from modeling.errors import InputError
from modeling.formats import limits
from modeling.formats.corpus import read_corpus
from modeling.formats.files import open_paths
from modeling.formats.records import Mapped, Note, Review
from tests.modeling.formats.samples import ROWS, delimited, records, review_rows, tarred, zipped

TABLE = delimited(ROWS)
AS_PEOPLE_PACK = {
    "__MACOSX/data/._one.csv": b"\0\5\26\7",
    "data/.DS_Store": b"\0\0\0\1",
    "data/2024/one.csv": delimited(ROWS[:3]),
    "data/README.md": b"# Reviews",
    "data/two.csv.gz": gzip.compress(delimited([ROWS[0], ROWS[3]])),
    "data/~$open.xlsx": b"lock",
}


@pytest.mark.parametrize(
    "archive",
    [
        zipped(AS_PEOPLE_PACK),
        tarred(AS_PEOPLE_PACK),
        tarred(AS_PEOPLE_PACK, "w:gz"),
        tarred(AS_PEOPLE_PACK, "w:bz2"),
        tarred({f"./{name}": data for name, data in AS_PEOPLE_PACK.items()}, "w:xz"),
    ],
    ids=["zip", "tar", "gz", "bz2", "xz"],
)
def test_an_archive_gives_its_data_files_and_names_the_others(archive):
    assert review_rows("all", archive) == ROWS[1:]
    first, _, note, _ = records("all", archive)
    assert first.place == "all/data/2024/one.csv, line 2"
    assert note.text.startswith("all/data/README.md was left out")


def test_a_folder_reads_like_an_archive(tmp_path):
    for name, data in AS_PEOPLE_PACK.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    kinds = [type(record) for record in read_corpus(open_paths([tmp_path]))]
    assert [kind for kind in kinds if kind is not Mapped] == [Review, Review, Note, Review]


def test_names_in_an_archive_are_never_written_to(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    archive = tarred({"../up.csv": TABLE, str(tmp_path / "absolute.csv"): TABLE})
    assert len(review_rows("a.tar", archive)) == 6
    assert [path.name for path in tmp_path.rglob("*")] == ["inner"]


TWO = {"a.csv": TABLE, "b.csv": TABLE}


@pytest.mark.parametrize(
    "data",
    [zipped(TWO)[:-30], gzip.compress(TABLE)[:-12], tarred(TWO)[:1100], tarred(TWO, "w:gz")[:-6]],
    ids=["zip", "gz", "tar", "tgz"],
)
def test_an_archive_cut_short_is_refused(data):
    with pytest.raises(InputError, match="cut cannot be unpacked"):
        records("cut", data)


def test_nesting_has_a_limit():
    archive = zipped({"a.csv": TABLE})
    for _ in range(limits.MAX_ARCHIVE_DEPTH - 1):
        archive = zipped({"inner.zip": archive})
    assert review_rows("a.zip", archive) == ROWS[1:]
    with pytest.raises(InputError, match="nested more than 4 deep"):
        records("a.zip", zipped({"inner.zip": archive}))


@pytest.mark.parametrize("pack", [zipped, tarred, lambda files: gzip.compress(files["a.csv"])])
def test_unpacked_size_has_a_limit(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to more than 1 MiB"):
        records("big", pack({"a.csv": b"\n" * 2**21}))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_the_number_of_files_has_a_limit(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 1)
    with pytest.raises(InputError, match="more than 1 files"):
        records("many", pack(TWO))
