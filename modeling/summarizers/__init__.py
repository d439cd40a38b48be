"""The systems, by name. Importing them loads no numerical library."""

from modeling.errors import InputError
from modeling.summarizers.base import Summarizer
from modeling.summarizers.cocosum import CoCoSum
from modeling.summarizers.dedupled import DedupLed
from modeling.summarizers.hierled import HierLed
from modeling.summarizers.led import Led
from modeling.summarizers.lexrank_bert import LexRankBert
from modeling.summarizers.lexrank_tfidf import LexRankTfidf
from modeling.summarizers.seq2seq import Seq2Seq

_BUILT_IN: list[type[Summarizer]] = [
    *(LexRankTfidf, LexRankBert),
    *(CoCoSum, Led, HierLed, DedupLed, Seq2Seq),
]
SYSTEMS = {system.name: system for system in _BUILT_IN}


def find_system(name: str) -> type[Summarizer]:
    if name not in SYSTEMS:
        raise InputError(f"There is no system {name!r}. Choose from: {', '.join(SYSTEMS)}.")
    return SYSTEMS[name]
