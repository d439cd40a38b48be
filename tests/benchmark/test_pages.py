import io
from zipfile import ZipFile

import pytest

from annotation.models import Item
from benchmark import runs, versions
from benchmark.models import Run

INDEX = "/projects/hotels/datasets/"
PAGE = f"{INDEX}1/"
READER = f"{PAGE}side-by-side/"
SHARES = {"train": 20, "dev": 10, "test": 18, "seed": 0}


@pytest.fixture
def client(client_for, lead):
    return client_for(lead)


@pytest.fixture
def run(version):
    made = runs.create(version, system="lexrank-tfidf", split="test")
    runs.execute(made)
    return made


@pytest.mark.parametrize(
    ("method", "address", "for_researcher"),
    [
        *(("get", url, True) for url in [INDEX, PAGE, READER, f"{PAGE}examples/"]),
        *(("get", f"{PAGE}{name}.zip", True) for name in ["cocotrip", "huggingface", "labels"]),
        ("post", f"{PAGE}runs/", True),
        ("post", f"{INDEX}freeze/", False),
        ("post", f"{INDEX}terms/", False),
    ],
)
def test_who_may(
    version, client_for, lead, researcher, annotator, outsider, method, address, for_researcher
):
    people = (lead, researcher, annotator, outsider)
    data = SHARES | {"system": "lexrank-tfidf"}
    codes = [getattr(client_for(who), method)(address, data).status_code for who in people]
    allowed = 200 if method == "get" else 302
    assert codes == [allowed, allowed if for_researcher else 403, 403, 404]


def test_freezing_by_page(project, client, add_pair, run_jobs):
    assert "No version yet" in client.get(INDEX).text
    add_pair("x", "y")
    add_pair("p", "q", state=Item.State.DRAFT)
    for _ in range(2):  # a double click
        client.post(f"{INDEX}freeze/", SHARES)
    assert [job.result for job in run_jobs()] == [{"version": 1, "is_new": True}]
    page = client.get(PAGE).text
    assert "<td>Hotel p and Hotel q</td><td>Not started</td>" in page
    assert "<dt>Empty references</dt><dd>2</dd>" in page
    client.post(f"{INDEX}freeze/", SHARES)
    run_jobs()
    assert "made no new one" in client.get(INDEX).text


def test_shares_of_nothing_are_refused(version, client, run_jobs):
    response = client.post(f"{INDEX}freeze/", dict.fromkeys(SHARES, 0))
    assert "at least one split" in response.text
    assert run_jobs() == []


def test_a_download_carries_the_leads_terms(version, client):
    client.post(f"{INDEX}terms/", {"licence": "cc0-1.0", "credit": "Our guests"})
    response = client.get(f"{PAGE}huggingface.zip")
    assert "hotels-v1-huggingface.zip" in response["Content-Disposition"]
    card = ZipFile(io.BytesIO(response.getvalue())).read("README.md").decode()
    assert all(text in card for text in ["license: cc0-1.0", "Our guests", version.digest])


def test_running_by_page(version, client_for, researcher, run_jobs):
    client = client_for(researcher)
    client.post(f"{PAGE}runs/", {"system": "lexrank-tfidf", "split": "dev", "common_words": "9"})
    assert "Cancel" in client.get(PAGE).text
    run_jobs()
    run = Run.objects.get()
    assert (run.outputs.count(), run.fitted_settings["common_words"]) == (1, 9)
    client.post(f"{PAGE}runs/{run.pk}/remove/")
    assert not Run.objects.exists()


def test_a_researcher_cannot_remove_anothers_run(run, client_for, researcher):
    client_for(researcher).post(f"{PAGE}runs/{run.pk}/remove/")
    assert Run.objects.exists()


def test_a_bad_setting_is_shown_on_its_systems_form(version, client):
    page = client.post(f"{PAGE}runs/", {"system": "lexrank-bert", "common_words": "0"}).text
    assert "greater than or equal to 1" in page
    assert 'name="system" value="lexrank-bert"' in page
    assert not Run.objects.exists()


def test_a_web_user_cannot_choose_the_encoder(version, client):
    assert 'name="encoder"' not in client.get(PAGE, {"system": "lexrank-bert"}).text
    client.post(f"{PAGE}runs/", {"system": "lexrank-bert", "encoder": "mine"})
    assert Run.objects.get().settings["encoder"] == "sentence-transformers/all-MiniLM-L6-v2"


def test_side_by_side_before_any_run(version, client):
    page = client.get(READER).text
    assert all(t in page for t in ["No outputs yet", "The pool is warm.", "Small rooms."])


def test_stepping_stays_in_the_split(version, client):
    first, second = version.entries.filter(split="test")
    seen = client.get(READER, {"split": "test"}).context
    assert (seen["previous"], seen["entry"], seen["next"]) == (None, first, second)
    seen = client.get(READER, {"split": "test", "example": second.key}).context
    assert (seen["previous"], seen["place"], seen["next"]) == (first, 2, None)
    assert (
        client.get(READER, {"split": "dev", "example": first.key}).context["entry"].split == "dev"
    )
    assert client.get(READER, {"example": "no|such\0"}).status_code == 404


def test_choosing_runs(run, client, django_assert_max_num_queries):
    heading = "<h2>LexRank (TF-IDF)</h2>"
    with django_assert_max_num_queries(12):
        assert heading in client.get(READER, {"split": "test"}).text
    assert heading in client.get(READER, {"run": ["", run.pk]}).text
    assert heading not in client.get(READER, {"run": ""}).text
    assert "covers test only" in client.get(READER, {"split": "train"}).text


def test_finding_a_pair(version, client):
    found = client.get(f"{PAGE}examples/", {"find": "hotel B3"}).context["rows"]
    assert [entry.key for entry, _ in found] == ["a3|b3"]


def test_markup_stays_text(project, add_pair, client):
    add_pair("<i>", "&", references={"a": ["<i>"], "b": [], "common": [""]})
    runs.execute(runs.create(versions.freeze(project).version, system="lexrank-tfidf"))
    for address in (READER, f"{PAGE}examples/"):
        page = client.get(address).text
        assert "&lt;i&gt;" in page
        assert "<i>" not in page
