import pytest

from annotation.corpus.importing import import_files
from tests.modeling.formats.samples import as_json


@pytest.fixture
def bring(project, tmp_path):
    """Import files, given as bytes or as JSON values by name."""

    def write_and_import(files, into=project):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data if isinstance(data, bytes) else as_json(data))
        return import_files(into, [tmp_path / name for name in files])

    return write_and_import
