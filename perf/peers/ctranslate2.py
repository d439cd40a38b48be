"""CTranslate2 in int8. Install it first: `pip install ctranslate2`."""

from collections.abc import Callable, Sequence
from tempfile import TemporaryDirectory
from typing import Any

import ctranslate2
import torch

from modeling.networks.weights import Weights
from perf import stock
from perf.networks import DECODING, SUMMARY_TOKENS


def translator(bart: Weights) -> Callable[[Sequence[Any]], object]:
    bart.model.config.normalize_before = False  # Its converter asks for this older field.
    with TemporaryDirectory() as saved, TemporaryDirectory() as converted:
        bart.model.save_pretrained(saved)
        bart.tokenizer.save_pretrained(saved)
        ctranslate2.converters.TransformersConverter(saved).convert(converted, force=True)
        engine = ctranslate2.Translator(
            converted, "auto", compute_type="int8", intra_threads=torch.get_num_threads()
        )
    reader = stock.reader(bart)

    def translate(inputs: Sequence[Any]) -> object:
        pieces = [bart.tokenizer.convert_ids_to_tokens(reader.input(own).tokens) for own in inputs]
        return engine.translate_batch(
            pieces,
            beam_size=DECODING["beams"],
            no_repeat_ngram_size=DECODING["no_repeat"],
            length_penalty=DECODING["length_penalty"],
            min_decoding_length=SUMMARY_TOKENS - 1,  # It does not count the start token.
            max_decoding_length=SUMMARY_TOKENS - 1,
        )

    return translate
