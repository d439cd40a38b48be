"""CoQASum's own files, as the DedupLED code reads them."""

from collections.abc import Iterator

from modeling.exports import card
from modeling.exports.jsontext import as_list
from modeling.exports.qa_records import COLUMNS, record
from modeling.exports.release import File, Release

_SPLIT_NAMES = {"train": "train", "dev": "val", "test": "test"}
_GUIDE = """\
`qa_summary_filtered_train.json`, `qa_summary_filtered_val.json` (dev) and
`qa_summary_filtered_test.json` each hold a list of products. Only seeds have the key `annotation`.
A summarizer should read `question` and `answer` alone: the other fields give the summary away."""


def files(release: Release) -> Iterator[File]:
    for split, name in _SPLIT_NAMES.items():
        records = map(record, release.examples(split))
        yield File(f"qa_summary_filtered_{name}.json", as_list(records))
    text = card.markdown(release, card.summaries(release, COLUMNS), guide=_GUIDE)
    yield File("README.md", [text.encode()])
