import io
import os
from pathlib import Path
from zipfile import ZipFile

import pytest

from modeling.errors import InputError
from modeling.exports.release import File
from modeling.exports.targets import save, zipped


def files(text=b"one"):
    return iter([File("data/a.jsonl", [text]), File("README.md", [b"card"])])


def test_a_zip_starts_before_its_content_has_been_read():
    chunks = iter([os.urandom(1 << 16) for _ in range(50)])
    stream = zipped([File("big", chunks)])
    start = next(stream)
    assert chunks.__length_hint__() > 40
    assert len(ZipFile(io.BytesIO(start + b"".join(stream))).read("big")) == 50 << 16


@pytest.mark.parametrize("name", ["out", "out.ZIP"])
def test_the_same_export_can_be_repeated_but_another_needs_consent(tmp_path, name):
    [first, *_] = save(files(), tmp_path / name)
    before = first.read_bytes()
    save(files(), tmp_path / name)
    with pytest.raises(InputError, match="--overwrite"):
        save(files(b"two"), tmp_path / name)
    assert first.read_bytes() == before
    save(files(b"two"), tmp_path / name, overwrite=True)
    assert first.read_bytes() != before


def test_a_refusal_writes_nothing(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(InputError, match=r"README\.md already holds"):
        save(files(), tmp_path)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("README.md", "mine")]


def test_a_file_in_a_folders_place_is_refused(tmp_path):
    (tmp_path / "data").write_text("mine")
    for out in (tmp_path, tmp_path / "data"):
        with pytest.raises(InputError, match="where a folder is needed"):
            save(files(), out, overwrite=True)


def test_a_jsonl_name_takes_one_file_only(tmp_path):
    save(iter([File("labels.jsonl", [b"{}\n"])]), tmp_path / "mine.jsonl")
    assert (tmp_path / "mine.jsonl").read_text() == "{}\n"
    with pytest.raises(InputError, match="several files"):
        save(files(), tmp_path / "other.jsonl")


@pytest.mark.parametrize("name", ["-", "out.tar.gz", "out.CSV", "out.json"])
def test_a_name_that_promises_something_else_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="Give a folder, a"):
        save(files(), Path(name))
    assert not list(tmp_path.iterdir())
