import pytest

from benchmark import scores
from benchmark.models import Verdict
from benchmark.reading.browsing import disagreement
from benchmark.uploads import storing
from benchmark.uploads.checking import Candidate
from modeling.formats.matching import Match

READER = "/projects/shop/datasets/1/side-by-side/"
REFERENCE = "The sleeve takes laptops of up to 15 inches."


@pytest.fixture
def made(shop_version):
    """Two runs on the products at positions 1 to 3."""
    texts = {"x": ["The sleeve", REFERENCE, "Ein GRÖSSER Preis"], "y": ["The box", REFERENCE, "No"]}
    candidates = [
        Candidate(name, [], Match({at: {"summary": text} for at, text in enumerate(own, 1)}))
        for name, own in texts.items()
    ]
    stored = storing.store(shop_version, candidates)
    scores.score_run(stored[0])
    return stored


@pytest.fixture
def client(client_for, lead):
    return client_for(lead)


def test_disagreement_is_the_share_of_unshared_words():
    assert [disagreement(["a b", other]) for other in ("B, a!", "a c", "c")] == [0, 50, 100]


def test_sorting_and_searching(made, client):
    def listed(**query):
        return list(client.get(READER.replace("side-by-side", "examples"), query).context["page"])

    assert listed(sort="-disagreement")[:4] == [3, 1, 2, 0]
    rouge = next(label.key for label in scores.values(made[0]) if label.title == "ROUGE-1")
    assert listed(sort=rouge)[:4] == [3, 1, 2, 0]
    assert listed(sort=f"-{rouge}", run=made[0].pk)[:4] == [2, 1, 3, 0]
    assert listed(find="größer") == [3]
    assert listed(find="größer", run=made[1].pk) == []
    assert len(listed(find="does a laptop fit")) == 10
    seen = client.get(READER, {"sort": "-disagreement"}).context
    assert (seen["entry"].position, seen["next"].position, seen["figure"]) == (3, 1, 100)
    assert "No product matches" in client.get(READER, {"find": "zebra"}).text


def test_reading_starts_at_an_output_and_says_what_judged_support(made, client):
    response = client.get(READER, {"run": made[0].pk})
    assert response.context["entry"].position == 1
    assert "<dt>ROUGE-1</dt><dd>36.4</dd>" in response.text
    assert "guess from shared words" in response.text
    Verdict.objects.create(run=made[0], position=1, supported={"summary": [False]})
    page = client.get(READER, {"run": made[0].pk}).text
    assert "by an entailment model" in page
    assert page.count('class="sentence unsupported"') == 1
