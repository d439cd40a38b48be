import pytest
from django.urls import reverse

from annotation.corpus.importing import import_files
from annotation.models import Seed
from annotation.qa import preparing, seeds, swapping
from modeling.qa.seeds import SeedRules, question_key, rejection
from tests.fixtures.qa_work import KETTLE, SPARE, about_lids, add_product, start_products


def prepare(qa, most=None, **rules):
    return preparing.prepare(qa.project, SeedRules(**rules), most=most, find_similar=about_lids)


def chosen():
    return list(Seed.objects.order_by("item__key", "position").values_list("document", flat=True))


@pytest.fixture
def shop(qa):
    add_product(qa.project, "two", KETTLE)
    add_product(qa.project, "three", KETTLE | SPARE)
    add_product(qa.project, "none", {"Big?": (["No.", "Very " * 200], "")})


def test_the_page_accounts_for_every_pair_and_product(qa, shop, client_for):
    assert prepare(qa, seeds=3, min_seeds=3) == 1
    survey = qa.project.seed_survey
    assert (survey.pairs, survey.removed) == (
        15,
        {"too_short": 1, "too_long": 1, "first_person": 8},
    )
    client = client_for(qa.lead)
    page = client.get(reverse("seeds", args=["shop"])).text
    assert "2 of 3 have too few" in page
    assert "9 responses" in page
    listed = client.get(reverse("too_few", args=["shop"])).context["rows"]
    assert [(entity.key, size) for entity, size in listed] == [("two", 2), ("none", 0)]


def test_rules_are_settings(qa, shop):
    assert prepare(qa, seeds=4, min_seeds=1) == 2
    assert prepare(qa, seeds=4, min_seeds=4, drop_first_person=False) == 2
    assert prepare(qa, seeds=4, min_seeds=1, min_tokens=1) == 3
    assert prepare(qa, most=1, seeds=4, min_seeds=1) == qa.project.items.count() == 1


def test_contradictory_rules_are_refused(qa, shop, client_for):
    form = vars(SeedRules(seeds=2))
    assert (
        "cannot be more than"
        in client_for(qa.lead).post(reverse("seeds", args=["shop"]), form).text
    )


def test_choosing_again_leaves_started_products_alone(qa, shop):
    start_products(qa.project, seeds=3, min_seeds=3)
    before = chosen()
    assert prepare(qa, seeds=1, min_seeds=1, seed=5) == 1
    assert chosen()[:3] == before


def test_a_seed_can_be_swapped_before_the_start(qa, shop):
    prepare(qa, seeds=2, min_seeds=2)
    item = qa.project.items.get(key="three")
    (spare,) = seeds.substitutes(seed := seeds.in_use(item)[0])
    swapping.swap(seed, spare.pk)
    assert seeds.in_use(item)[0].document == spare
    assert not item.tasks.exists()


def test_about_forty_real_products_reach_eight_seeds(qa, shared):
    import_files(qa.project, [shared / "amazon_qa/QA_Video_Games.json.gz"])
    assert 35 <= prepare(qa) <= 45
    first = chosen()
    for item in qa.project.items.all():
        documents = [seed.document for seed in seeds.in_use(item)]
        assert len({question_key(document.question) for document in documents}) == 8
        assert not any(rejection(d.question, d.text, SeedRules()) for d in documents)
    prepare(qa)
    assert chosen() == first
    prepare(qa, seed=1)
    assert chosen() != first
