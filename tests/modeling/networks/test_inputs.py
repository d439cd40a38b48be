import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.networks.inputs import Reader, batches
from modeling.networks.weights import Weights
from tests.fixtures.networks import WORDS
from tests.modeling.stock import reader_of

reviews = st.lists(st.lists(st.sampled_from(WORDS), max_size=20).map(" ".join), max_size=6)


@pytest.fixture(scope="module")
def led(tiny_bart):
    return Weights.pretrained(tiny_bart, led=True)


def test_each_passage_is_wrapped_and_special_tokens_in_it_stay_text(led):
    reader = reader_of(led)
    encoded = reader.input([["a <s>struck</s> room", "<pad>"], ["good"]])
    assert [n for n, token in enumerate(encoded.tokens) if token == 0] == encoded.starts
    assert encoded.tokens.count(2) == len(encoded.starts) == 3
    assert encoded.first_entity == encoded.starts[2]
    assert reader.text(encoded.tokens) == "a <s>struck</s> room<pad>good"


def test_later_passages_can_open_with_another_token(led):
    encoded = Reader(led.tokenizer, led.config, 99, "<unk>").input([["pool", "room"], ["good"]])
    assert [encoded.tokens[start] for start in encoded.starts] == [0, 3, 3]


@given(reviews, reviews, st.integers(16, 120))
def test_what_is_cut_is_counted_and_both_entities_keep_their_share(led, a, b, limit):
    whole, cut = reader_of(led).input([a, b]), reader_of(led, limit).input([a, b])
    assert len(cut) <= limit
    assert len(cut) + cut.tokens_cut == len(whole)
    assert (cut.tokens_cut == 0) == (len(whole) <= limit)
    assert cut.first_entity >= min(whole.first_entity, limit // 2 - 2)
    assert len(cut) - cut.first_entity >= min(len(whole) - whole.first_entity, limit // 2 - 2)
    assert cut.tokens.count(0) == cut.tokens.count(2) == len(cut.starts)


def test_a_model_without_windows_reads_one_text_up_to_its_own_limit(tiny_bart):
    encoded = reader_of(Weights.pretrained(tiny_bart, led=False)).input([["the room"] * 200])
    assert (len(encoded), encoded.starts) == (256, [0])
    assert encoded.tokens_cut > 100


@given(st.lists(st.integers(1, 500), max_size=30), st.integers(1, 2000))
def test_batches_hold_each_input_once_and_fit_unless_alone(lengths, tokens):
    found = list(batches(lengths, tokens))
    assert sorted(n for batch in found for n in batch) == list(range(len(lengths)))
    assert all(len(b) == 1 or len(b) * max(lengths[n] for n in b) <= tokens for b in found)
