import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.authorship import outliers
from modeling.authorship.duplicates import Index, Origin
from modeling.authorship.outliers import Material, Norm
from modeling.authorship.profiles import profile
from modeling.text import words

NOTHING = Material([])


def made_up(seed, length=30):
    dice = random.Random(seed)
    return [f"w{dice.randrange(5000)}" for _ in range(length)]


def index_of(rows):
    index = Index()
    for number, (author, task, written, material) in enumerate(rows):
        index.add(Origin(number, "text", author, task), written, material)
    return index


def pairs(rows):
    return [(match.text.response, match.earlier.response) for match in index_of(rows).matches()]


def test_a_copy_is_matched_with_what_came_first():
    text = made_up(1)
    edited = [*text[:10], "other", *text[11:]]
    rows = [(1, 1, text), (2, 2, made_up(2)), (3, 3, edited), (1, 4, text)]
    assert pairs([(*row, NOTHING) for row in rows]) == [(2, 0), (3, 0), (3, 2)]
    assert pairs([]) == []


def test_likeness_that_comes_from_the_task_is_no_finding():
    source, short = made_up(1, 60), made_up(2, 16)
    material = Material([" ".join(source)])
    polished = [[*source, *made_up(seed, 5)] for seed in (3, 4)]
    assert pairs([(1, 1, polished[0], material), (2, 1, polished[1], material)]) == []
    assert pairs([(1, 1, short, material), (2, 1, short, material)]) == []
    assert pairs([(1, 1, made_up(5), material), (2, 1, made_up(5), material)]) == [(1, 0)]


def test_a_short_text_counts_from_a_persons_third_task_unless_the_source_says_it():
    stock = words("This is a great product")
    assert pairs([(1, task, stock, NOTHING) for task in range(2)]) == []
    assert pairs([(task, task, stock, NOTHING) for task in range(3)]) == []
    assert pairs([(1, task, stock, NOTHING) for task in range(3)]) == [(1, 0), (2, 0)]
    assert (
        pairs([(1, task, stock, Material(["Is this a great product?"])) for task in range(3)]) == []
    )


def test_comparisons_grow_with_the_texts_even_when_all_are_one():
    index = index_of([(n, n, made_up(n % 2), NOTHING) for n in range(1000)])
    assert len(list(index.candidates())) < 2000
    assert len(index.matches()) == 998


def test_real_references_are_unlike_and_planted_copies_are_found(shared):
    rows = []
    for task, pair in enumerate(json.loads((shared / "cocotrip/test.json").read_bytes())):
        material = Material(pair["entity_a_reviews"] + pair["entity_b_reviews"])
        for author, text in enumerate(pair["entity_a_summary"] + pair["entity_b_summary"]):
            rows.append((author % 3, task, words(text), material))
    assert pairs(rows) == []
    assert not any(material.is_copy(written) for *_, written, material in rows)
    long = [at for at, row in enumerate(rows) if len(row[2]) >= 30][::5]
    copies = [["so" if n % 15 == 7 else w for n, w in enumerate(rows[at][2])] for at in long]
    found = pairs(rows + [(9 + n, 99 + n, copy, NOTHING) for n, copy in enumerate(copies)])
    assert [earlier for _, earlier in found] == long != []


def test_copying_is_measured_in_runs_and_a_prefilled_text_may_be_kept():
    source = made_up(1, 40)
    text = " ".join(source)
    assert Material([text]).copied_share(source[:10] + made_up(2, 30)) == 0.25
    assert Material([text]).is_copy([*source, "too"])
    assert not Material([text], prefilled=text).is_copy([*source, "too"])
    assert Material([text], prefilled=text).is_copy(source)


def test_only_words_that_had_to_be_typed_can_be_too_fast():
    source = made_up(1, 100)
    prefilled = Material([], prefilled=" ".join(source))
    assert prefilled.typed_words([*source, "too"], 0) == 1
    assert NOTHING.typed_words(source, 0.75) == 25
    speeds = [outliers.impossible_speed(*case) for case in [(30, 6), (30, 20), (5, 0), (30, None)]]
    assert speeds == [300, None, None, None]


@given(st.lists(st.floats(30, 60), min_size=30, max_size=40), st.floats(0.01, 100))
def test_a_minority_of_speeders_does_not_move_the_norm(times, scale):
    usual = [outliers.pace(100 * scale * time, 100) for time in times]
    hasty = outliers.pace(100 * scale, 100)
    norm = Norm.of(usual + [hasty] * 10)
    assert norm.ratio_if_far(hasty) < 1 / 25
    assert not any(map(norm.ratio_if_far, usual))
    assert Norm.of(usual[:19]) is None


def test_a_profile_leaves_out_what_was_not_recorded():
    found = profile([10, None, 30, 20], [0, None, 1, 0.2], doubted=1, findings={})
    assert (found["seconds"], found["unrecorded"]) == ([15, 20, 25], 1)
    assert found["pasted"] == pytest.approx(0.4)
    assert profile([None], [None], doubted=0, findings={})["seconds"] is None
