from hypothesis import given
from hypothesis import strategies as st

from benchmark.reading.marking import CutSource, mark
from modeling.examples import Passage, Source

TEXT = "😀 The rooftop pool is warm. Parking costs a fortune."


def cut(*texts):
    return CutSource(Source("h", "", "", tuple(Passage("", text) for text in texts)), 0)


def test_sentences_find_their_sources_or_are_unsupported():
    source = cut("😀😀 Kind staff. A warm pool on the rooftop!")
    pool, parking = mark(TEXT, [source], ["A rooftop pool is here. It is a must."]).sentences
    quoted = {piece.id: piece.text for piece in source.passages[0][1]}
    assert [quoted[id] for id in pool.behind] == ["A warm pool on the rooftop!"]
    assert [piece.text for piece in pool.pieces if piece.is_shared] == ["rooftop pool is"]
    assert (pool.is_unsupported, parking.is_unsupported, parking.behind) == (False, True, [])


def test_a_models_verdicts_outrank_shared_words():
    text = mark(TEXT, [cut("The rooftop pool is not warm.")], supported=[False, True])
    assert [sentence.is_unsupported for sentence in text.sentences] == [True, False]
    assert text.is_by_entailment


def test_nothing_is_unsupported_where_there_are_no_sources():
    assert not any(sentence.is_unsupported for sentence in mark(TEXT, [cut()]).sentences)


@given(
    st.lists(st.sampled_from(["Pool", "warm", "😀", "İ", ". ", " ", "\n\n", "好。"])).map("".join)
)
def test_cutting_loses_no_text(text):
    source = cut(text)
    sentences = mark(text, [source], [text]).sentences
    joined = "".join(s.before + "".join(piece.text for piece in s.pieces) for s in sentences)
    assert joined == "".join(p.before + p.text for p in source.passages[0][1]) == text.rstrip()
