from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.comparative import pairs
from annotation.corpus.importing import import_files
from annotation.items import discard_drafts
from annotation.models import Document, Sentence
from modeling.errors import InputError
from tests.fixtures.work import add_entity, add_pair

RULES = pairs.Rules(reviews=2, min_words=2, max_words=5)
FORM = {"count": 20, "same_region": True} | vars(RULES)


@pytest.fixture
def hotels(project):
    reviews = ["Too", "A fine stay.", "Good beds. !!", "This one has far too many words."]
    places = {"1": "Rome", "2": "ROME", "3": "Oslo", "4": "Oslo", "5": "Oslo", "6": "", "7": ""}
    for key, region in places.items():
        add_entity(project, key, reviews, region=region, name=f"Inn {min(key, '6')}")
    add_entity(project, "8", ["The same text."] * 3, region="Oslo", name="Echo")


def upload(project, text):
    return pairs.upload(project, "pairs.csv", BytesIO(text.encode()), RULES)


def test_the_supply_accounts_for_every_entity(project, hotels):
    found = pairs.supply(project, RULES)
    assert (len(found.pairs), found.too_few_reviews, found.without_partner) == (2, 1, 3)
    assert len(pairs.supply(project, RULES, same_region=False).pairs) == 3


def test_a_second_proposal_uses_other_entities(project, hotels):
    items = [pairs.propose(project, count=1, **vars(RULES))[0] for _ in range(2)]
    assert len({key for item in items for key in item.key.split("|")}) == 4
    assert set(Sentence.objects.values_list("text", flat=True)) <= {
        "A fine stay.",
        "Good beds.",
        "Good beds. !!",
    }
    with pytest.raises(InputError, match="No two unpaired entities in one region"):
        pairs.propose(project, count=1, **vars(RULES))


def test_real_hotels_pair_within_regions_and_limits(project, shared):
    import_files(project, [shared / "tripadvisor"])
    items = pairs.propose(project, count=100)
    assert len(items) > 20
    for item in items:
        a, b = item.sides.select_related("entity")
        assert a.entity.region == b.entity.region != ""
        documents = Document.objects.filter(pk__in=a.document_ids + b.document_ids)
        assert len(documents) == 16
        assert all(50 <= len(document.text.split()) <= 150 for document in documents)
    discard_drafts(project)
    assert [item.key for item in pairs.propose(project, count=100)] == [item.key for item in items]


def test_an_upload_takes_ids_and_names_and_adds_nothing_twice(project, hotels):
    table = "Hotel A;Hotel B\n1;inn 3\n\n1;2\n"
    assert upload(project, table) == (2, 0)
    assert upload(project, table + "2;1\n") == (0, 3)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,Nowhere", "No entity has the id or name “Nowhere”"),
        ("1,Inn 6", "Several entities"),
        ("1,1", "itself"),
        ("1,", "two entities"),
        ("1,8", "Echo needs 2 different reviews of 2 to 5 words, and has 1"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_added(project, hotels, row, message):
    with pytest.raises(InputError, match=f"3.*{message}"):
        upload(project, f"entity_a,entity_b\n3,4\n{row}\n")
    assert not project.items.exists()


def test_a_pair_across_splits_is_refused_before_anyone_works_on_it(project, hotels):
    project.entities.filter(key="1").update(split="train")
    project.entities.filter(key="2").update(split="test")
    with pytest.raises(InputError, match="no dataset could hold"):
        upload(project, "a,b\n1,2\n")


def test_the_page_adds_pairs_in_all_three_ways(project, hotels, lead, client_for):
    client, url = client_for(lead), reverse("pairs_add", args=[project.slug])
    client.post(url, FORM | {"action": "one", "a": "1", "b": "Inn 2"})
    file = SimpleUploadedFile("pairs.csv", b"a,b\n6,7\n")
    client.post(url, FORM | {"action": "upload", "file": file})
    page = client.post(url, FORM | {"action": "propose"}, follow=True)
    assert "3 pairs not started" in page.text
    assert "Start annotation" not in page.text


def test_starting_twice_makes_the_promised_tasks_once(project, lead, client_for, run_jobs):
    add_pair(project, {"room": ["A bed."]}, {"room": ["A bath."]}, start=False)
    client = client_for(lead)
    assert "6 responses" in client.get(reverse("pairs", args=[project.slug])).text
    for _ in range(2):
        client.post(reverse("items_start", args=[project.slug]))
    run_jobs()
    assert project.stages.first().slots.count() == 6
