import numpy as np
import pytest

from modeling.embeddings import embed, shared_encoder
from modeling.errors import InputError


def test_rows_are_of_unit_length_and_in_the_order_given(tiny_encoder):
    texts = [f"{'long ' * (n % 7)}text {n}" for n in range(300)]
    reports = []
    vectors = embed(texts, model=tiny_encoder, progress=lambda *report: reports.append(report[:2]))
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    for row in (0, 6, 299):
        assert np.allclose(vectors[row], embed([texts[row]], model=tiny_encoder)[0], atol=1e-5)
    assert reports == [(256, 300), (300, 300)]


def test_no_texts_and_a_text_too_long_for_the_encoder(tiny_encoder):
    assert embed([], model=tiny_encoder).shape == (0, 128)
    assert embed(["word " * 5000, ""], model=tiny_encoder).shape == (2, 128)


def test_the_encoder_stays_loaded(tiny_encoder):
    assert shared_encoder(tiny_encoder) is shared_encoder(tiny_encoder)


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(InputError, match=f"Cannot load the sentence encoder '{tmp_path}'"):
        embed(["text"], model=str(tmp_path))
