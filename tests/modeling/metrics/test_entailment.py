from dataclasses import replace

import pytest

from modeling.errors import InputError
from modeling.formats.datasets import read_examples
from modeling.metrics.base import mean
from modeling.metrics.entailment import Support, supported_sentences
from modeling.metrics.registry import METRICS
from tests.modeling.metrics.scoring import by_key, product, scored
from tests.modeling.pairs import pair, source

HOTELS = pair(
    source("a", "The pool was very warm. The staff were so friendly.", "Our room was dirty."),
    source("b", "All of the staff were friendly. The breakfast was delicious."),
)
OUTPUTS = {
    "a": "The pool is warm. The room was clean. The staff are friendly. Parking is free.",
    "b": "The breakfast is delicious.",
    "common": "The staff are friendly. The pool is warm.",
}


def test_contradicted_and_unmentioned_sentences_are_unsupported_and_common_ones_need_both():
    expected = {"a": [True, False, True, False], "b": [True], "common": [True, False]}
    assert supported_sentences([HOTELS], [[OUTPUTS]]) == [[expected]]
    [(scores, marks)] = METRICS["support"].score_in_detail([HOTELS], [[OUTPUTS]])
    assert marks == [expected]
    assert by_key(scores) == {"contrastive.support": [75], "common.support": [50]}


def test_a_contrastive_sentence_that_is_true_of_the_other_entity_is_counted():
    [(scores, marks)] = METRICS["counterpart_support"].score_in_detail([HOTELS], [[OUTPUTS]])
    assert (by_key(scores), marks) == ({"contrastive.counterpart_support": [12.5]}, None)


def test_an_answer_is_read_with_its_question():
    examples = [product(answers=[a], question="Is the lamp dimmable?") for a in ("Yes.", "No.")]
    outputs = [{"summary": "The lamp is dimmable."}] * 2
    assert scored("support", examples, outputs) == {"summary.support": [100, 0]}


def test_no_sentence_or_no_source_has_no_share():
    examples = [product(answers=["It is red."]), product()]
    outputs = [{"summary": " "}, {"summary": "It is red."}]
    assert scored("support", examples, outputs) == {"summary.support": [None, None]}


def test_a_model_that_is_not_for_nli_is_refused(tiny_encoder):
    with pytest.raises(InputError, match="no weights for classifier"):
        Support(tiny_encoder).score([HOTELS], [[OUTPUTS]])


def test_references_score_far_better_on_their_own_reviews_than_on_another_pairs(shared):
    own = read_examples([shared / "cocotrip/dev.json"])[:4]
    others = [replace(e, sources=own[n - 2].sources) for n, e in enumerate(own)]
    outputs = [{part: example.references[part][0] for part in "ab"} for example in own]
    on_own = mean(scored("support", own, outputs)["contrastive.support"])
    on_others = mean(scored("support", others, outputs)["contrastive.support"])
    on_counterpart = mean(*scored("counterpart_support", own, outputs).values())
    assert on_own > 30 and on_own > 2.5 * max(on_others, on_counterpart)
