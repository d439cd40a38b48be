import io
import json

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from benchmark import exports, runs, versions
from benchmark.models import Run, Upload
from modeling.errors import InputError

SHOP = "/projects/shop/datasets/"
HOTELS = "/projects/hotels/datasets/"
ROWS = [{"pred": f"The lamp is {n} cm.", "ref": [f"A lamp of {n} cm."]} for n in range(4)]


@pytest.fixture
def client(client_for, lead):
    return client_for(lead)


@pytest.fixture
def send(client, run_jobs):
    def post(address, split="", by=client, **files):
        sent = [SimpleUploadedFile(f"{n}.json", json.dumps(r).encode()) for n, r in files.items()]
        page = by.post(f"{address}uploads/", {"files": sent, "split": split}).url
        run_jobs()
        return page

    return post


@pytest.fixture
def store(client, run_jobs):
    def post(page, *names, **extra):
        named = {f"name-{at}": name for at, name in enumerate(names)}
        response = client.post(page, named | extra)
        assert all(job.state == "succeeded" for job in run_jobs())
        return response

    return post


def test_a_partial_run_is_shown_first_and_needs_accepting(shop_version, client, send, store):
    train = list(shop_version.entries.filter(split="train"))
    rows = [{"id": entry.key, "pred": "A sleeve."} for entry in train[1:]]
    page = send(f"{SHOP}1/", led=[*rows, {"id": "<b>", "pred": "?"}])
    shown = client.get(page).text
    assert all(t in shown for t in ["7 of 8 examples", f"{train[0].key} (train)", "id &lt;b&gt;"])
    assert "tick the box" in store(page, "LED").text
    assert not Run.objects.exists()
    for _ in range(2):
        store(page, "LED", accept="on")
    run = Run.objects.get()
    assert (run.title, run.split, run.outputs.count()) == ("LED", "train", 7)
    assert run.scores.exists()
    assert client.get(page).url == shop_version.leaderboard_url
    assert "accepted with 1 extra, 1 missing" in client.get(f"{SHOP}1/").text
    assert not default_storage.exists(Upload.objects.get().files[0]["path"])
    client.post(f"{SHOP}1/runs/{run.pk}/remove/")
    assert not Run.objects.exists()


def test_outputs_alone_make_a_version_without_sources(shop, client, send, store):
    page = send(SHOP, led=ROWS, bart=ROWS[::-1], spare=ROWS)
    assert not shop.versions.exists()
    assert "Another system is called" in store(page, "x", "X", "").text
    store(page, "LED", "BART", "")
    store(send(SHOP, t5=ROWS), "T5")
    version = shop.versions.get()
    assert [run.title for run in version.runs.all()] == ["LED", "BART", "T5"]
    assert len({str(o.summaries) for o in version.entries.first().outputs.all()}) == 1
    shown = client.get(f"{SHOP}1/").text
    assert "has no sources" in shown
    assert not any(text in shown for text in ["Run a system", ".zip", 'id="audit"'])
    assert client.get(f"{SHOP}1/coqasum.zip").status_code == 404
    assert "A lamp of 0 cm." in client.get(f"{SHOP}1/side-by-side/").text
    with pytest.raises(InputError, match="no sources"):
        runs.create(version, system="lexrank-tfidf")
    with pytest.raises(InputError, match="no sources"):
        exports.files(version, "coqasum")


def test_cocosums_two_files_are_one_system_and_either_may_come_alone(
    project, shared, client, send, store
):
    files = {p.stem: json.loads(p.read_bytes()) for p in (shared / "cocotrip/outputs").iterdir()}
    page = send(HOTELS, **files)
    assert 'value="CoCoSum"' in client.get(page).text
    store(page, "CoCoSum")
    page = send(f"{HOTELS}1/", split="test", common=files["common"])
    assert "It has common summaries only" in client.get(page).text
    store(page, "Half")
    assert [(r.split, r.outputs.count()) for r in Run.objects.all()] == [("", 28), ("test", 18)]
    shown = client.get(f"{HOTELS}1/side-by-side/", {"split": "test", "sort": "disagreement"}).text
    assert shown.count("Not in this run.") == 2
    assert "Half" in client.get(f"{HOTELS}1/leaderboard/", {"split": "test"}).text


def test_such_a_version_is_never_the_newest(shop, shop_version, add_finished_product, send, store):
    store(send(SHOP, led=ROWS), "LED")
    assert versions.find(shop) == versions.freeze(shop).version == shop_version
    add_finished_product("B99")
    frozen = versions.freeze(shop).version
    assert (frozen.number, frozen.shares) == (3, shop_version.shares)


def test_files_of_the_other_workflow_are_refused_and_can_be_discarded(project, client, send):
    page = send(HOTELS, led=ROWS)
    assert "with the workflow qa" in client.get(page).text
    path = Upload.objects.get().files[0]["path"]
    client.post(f"{page}discard/")
    assert not Upload.objects.exists()
    assert not default_storage.exists(path)


def test_who_may(version, client_for, lead, researcher, annotator, outsider, join, send):
    people = [lead, researcher, join("rival", researcher.role), annotator, outsider]
    page = send(f"{HOTELS}1/", by=client_for(researcher), led=ROWS)
    assert [client_for(p).get(page).status_code for p in people] == [200, 200, 404, 403, 404]
    order = f"{HOTELS}1/order/test.jsonl"
    assert [client_for(p).get(order).status_code for p in people] == [200, 200, 200, 403, 404]
    sent = [client_for(p).post(f"{HOTELS}uploads/").status_code for p in people]
    assert sent == [302, 302, 302, 403, 404]


def test_lines_in_the_downloaded_order_by_command(version, client, tmp_path):
    order = list(map(json.loads, client.get(f"{HOTELS}1/order/test.jsonl").text.splitlines()))
    path = tmp_path / "mine.txt"
    path.write_text("".join(f"{row['id']} {row['part']}\n" for row in order))
    call_command("upload", "hotels", path, "--split=test", "--check", stdout=io.StringIO())
    assert not Run.objects.exists()
    call_command("upload", "hotels", path, "--split=test", stdout=io.StringIO())
    output = Run.objects.get(name="mine").outputs.last()
    assert output.summaries == {p: f"{output.entry.key} {p}" for p in ("a", "b", "common")}


def test_two_runs_of_one_system_have_different_titles(version):
    made = [runs.create(version, system="lexrank-tfidf", split=s) for s in ("dev", "test")]
    assert [run.title for run in made] == ["LexRank (TF-IDF)", "LexRank (TF-IDF) #2"]
