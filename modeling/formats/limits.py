"""How much input is read. Each limit lies above what real corpora need."""

from modeling.errors import InputError

MAX_UNPACKED_BYTES = 4 * 2**30
MAX_ARCHIVE_DEPTH = 4
MAX_FILES = 200_000
# A JSON document or a workbook is parsed whole; every other format is streamed.
MAX_WHOLE_BYTES = 512 * 2**20
MAX_LINE_CHARACTERS = 16 * 2**20
# Python's parser needs many times a line's size in memory.
MAX_LITERAL_CHARACTERS = 2 * 2**20
MAX_JSON_DEPTH = 32
MAX_COLUMNS = 2_000
MAX_TEXT_CHARACTERS = 100_000
# Ids are indexed, and PostgreSQL indexes about 2,700 bytes.
MAX_LABEL_CHARACTERS = 500
# SQLite has one writer, and the others wait 60 s for an import to be saved.
MAX_ROWS = 2_000_000


def in_units(size: int) -> str:
    return f"{size / 2**30:g} GiB" if size >= 2**30 else f"{size / 2**20:g} MiB"


def too_much(name: str) -> InputError:
    most = in_units(MAX_UNPACKED_BYTES)
    return InputError(f"{name} unpacks to more than {most}. Import it in parts.")
