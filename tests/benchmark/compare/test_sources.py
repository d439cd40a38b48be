import pytest

from annotation.comparative import pairs
from annotation.qa import preparing
from benchmark.compare import entities, sources
from modeling.errors import InputError
from modeling.qa.seeds import SeedRules


def add_entity(project, key, texts, questions=None, region=""):
    entity = project.entities.create(key=key, region=region)
    for number, text in enumerate(texts):
        entity.documents.create(
            key=f"{number:03}",
            text=text,
            question=questions[number] if questions else "",
            digest=str(number),
            word_count=len(text.split()),
            sentence_spans=[],
        )
    return entity


def reviews(lengths):
    return [f"r{number} " + "word " * (length - 1) for number, length in enumerate(lengths)]


def ids(selections):
    return [selection.document_ids for selection in selections]


def test_reviews_are_those_that_a_new_pair_would_get(project):
    a, b = (add_entity(project, key, 2 * reviews(range(20, 200, 7))) for key in "ab")
    chosen = ids(sources.of_pair(a, b))
    assert chosen == [
        side.document_ids for side in pairs.add(project, a, b, pairs.Rules()).sides.all()
    ]


def test_an_entity_keeps_its_pairs_reviews_and_their_own_pair_comes_first(project):
    a, b, c, d = (add_entity(project, key, reviews([60] * 12)) for key in "abcd")
    first, second = (
        [side.document_ids for side in pairs.add(project, a, other, rules).sides.all()]
        for other, rules in ((b, pairs.Rules(reviews=3)), (c, pairs.Rules(reviews=5, seed=1)))
    )
    assert ids(sources.of_pair(c, a)) == second[::-1]
    assert ids(sources.of_pair(a, d))[0] == first[0]


def test_too_few_reviews_of_the_right_length_are_filled_up_with_the_nearest(project):
    a = add_entity(project, "a", reviews([3, 900, 60, 70, 45, 44, 43, 160, 161, 162]))
    example = sources.load(sources.of_pair(a, add_entity(project, "b", ["Fine."] * 2)))
    lengths = [[len(p.text.split()) for p in source.passages] for source in example.sources]
    assert lengths == [[60, 70, 45, 44, 43, 160, 161, 162], [1]]


def test_a_product_is_read_by_the_questions_of_its_seeds(shop):
    questions = [f"Does it fit size {number % 30}?" for number in range(90)]
    answers = [f"{'I say it' if n % 4 else 'It'} fits, says buyer {n}." for n in range(90)]
    product = add_entity(shop, "p", answers, questions)
    [before] = sources.of_product(product)
    preparing.prepare(shop, SeedRules(), find_similar=lambda found, _: [[[]] * len(found[0])])
    seeds = product.documents.filter(pk__in=product.sides.get().document_ids)
    threads = product.documents.filter(question__in=seeds.values("question")).order_by("pk")
    assert before.document_ids == [document.pk for document in threads]
    assert len(threads) == 24
    assert sources.of_product(product) == [before]  # Its side holds only the seeds so far.


def test_a_long_thread_is_cut_and_a_finished_product_is_read_whole(shop, add_finished_product):
    product = add_entity(shop, "p", [f"I think {n}." for n in range(30)], ["Why?"] * 30)
    assert len(sources.of_product(product)[0].document_ids) == sources.ANSWERS_A_QUESTION
    side = add_finished_product("B1").sides.get()
    assert ids(sources.of_product(side.entity)) == [side.document_ids]


def test_a_random_pair_has_reviews_and_shares_a_region_where_it_can(project):
    add_entity(project, "empty", [], region="Oslo")
    add_entity(project, "a", ["Fine."], region="Oslo")
    with pytest.raises(InputError, match="too few"):
        entities.draw(project, 2)
    add_entity(project, "b", ["Fine."], region="Rome")
    assert {entity.key for entity in entities.draw(project, 2)} == {"a", "b"}
    add_entity(project, "c", ["Fine."], region="Oslo")
    add_entity(project, "d", ["Fine."], region="Rome")
    drawn = {frozenset(entity.key for entity in entities.draw(project, 2)) for _ in range(10)}
    assert drawn <= {frozenset("ac"), frozenset("bd")}
