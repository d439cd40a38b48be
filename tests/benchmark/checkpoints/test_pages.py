import io
from html import unescape
from zipfile import ZipFile

import pytest

from benchmark import run_checks, runs, snapshots, versions
from benchmark.models import Checkpoint, Run
from modeling.errors import InputError
from modeling.examples import Passage
from modeling.parts import PRODUCT_KINDS
from modeling.qa.shuffling import shuffled
from tests.modeling.exports.products import LABELLED

PAGE = "/projects/hotels/datasets/1/"
FORM = {"system": "counter", "split": "held-out", "model": "our-bart"}


@pytest.fixture
def client(client_for, lead):
    return client_for(lead)


def test_who_may(train, shop_version, client_for, lead, researcher, annotator, outsider):
    run = train(tunes=True)
    clients = [client_for(who) for who in (lead, researcher, annotator, outsider)]
    for method, ending, allowed in [
        *(("get", e, 200) for e in ["", "curve/", "checkpoint.zip", "trade-off.svg"]),
        ("get", "trade-off.pdf", 200),
        ("post", "keep/", 302),
        ("post", "decode/", 200),
    ]:
        codes = [getattr(c, method)(run.get_absolute_url() + ending).status_code for c in clients]
        assert codes == [allowed, allowed, 403, 404]
        elsewhere = f"{shop_version.get_absolute_url()}runs/{run.pk}/{ending}"
        assert getattr(clients[0], method)(elsewhere).status_code in (404, 204)


def test_the_form_offers_what_fits(version, client, counter):
    response = client.get(PAGE, {"system": "counter"})
    form = response.context["form"]
    assert form.fields["split"].choices == [
        ("held-out", "dev and test (3)"),
        ("dev", "dev (1)"),
        ("test", "test (2)"),
    ]
    assert [name for name, _ in form.fields["model"].choices] == ["org/base", "our-bart"]
    assert [[field.name for field in fields] for _, fields, _ in form.folds] == [
        ["seed"],
        ["beams"],
    ]
    counter.kinds = PRODUCT_KINDS
    assert "Counter" not in client.get(PAGE, {"system": "counter"}).text
    assert "and this dataset has pairs" in client.post(f"{PAGE}runs/", FORM).text


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ({"split": "train"}, "Select a valid choice"),
        ({"model": "/etc"}, "Select a valid choice"),
        ({"seed": "100"}, "<details open>"),
        ({"uses_corpus": "on"}, "this project has none"),
    ],
)
def test_a_refusal_is_shown_on_the_form(version, client, given, shown):
    page = client.post(f"{PAGE}runs/", FORM | {"steps": "77"} | given).text
    assert shown in page and 'value="77"' in page
    assert not Run.objects.exists()


def test_file_order_is_offered_only_where_there_is_one(shop, add_finished_product, client):
    pairs = [Passage(str(n), f"Answer {n}", f"Question {n}?") for n in range(9)]
    for key in "ABCDEFGHIJ":
        add_finished_product(key, pairs, is_imported=True)
    imported = versions.freeze(shop).version
    add_finished_product("annotated")
    mixed = versions.freeze(shop).version
    pages = [client.get(v.get_absolute_url(), {"system": "counter"}) for v in (imported, mixed)]
    assert ['name="order"' in page.text for page in pages] == [True, False]
    run = runs.create(imported, system="counter", settings={"order": "file"})
    assert run.title == "Counter in file order"
    with pytest.raises(InputError, match="no file order"):
        runs.create(mixed, system="counter", settings={"order": "file"})


def test_an_import_that_came_shuffled_has_no_order(shop_version):
    shop_version.imported = shop_version.size
    assert not run_checks.has_own_order(shop_version)


def test_from_the_form_to_the_runs_page(version, client, run_jobs, when):
    page = client.post(f"{PAGE}runs/", FORM | {"tunes": "on"}, follow=True)
    address, polls = Run.objects.get().get_absolute_url(), []
    assert page.redirect_chain == [(address, 302)] and f'hx-get="{address}curve/' in page.text

    def poll():
        polls.append(first := client.get(f"{address}curve/"))
        polls.append(client.get(f"{address}curve/", {"seen": first.context["seen"]}))

    when(2, poll)
    run_jobs()
    assert (polls[0].text.count("<circle"), polls[1].status_code) == (4, 204)
    assert client.get(f"{address}curve/")["HX-Refresh"] == "true"
    page = client.get(address).text
    for text in [
        "Step 2 was kept, with a dev ROUGE-1 of 40.00",
        "1,234 tokens, from 1 of 8 examples",
        "21 tokens, from 3 of 3 examples",
        "Made from &lt;our-bart&gt;.",
        "an abacus",
        version.digest,
        '1 <span class="badge success">Chosen',
        "trade-off.svg",
    ]:
        assert text in page
    assert "/srv/private" not in page + client.get(PAGE).text
    assert client.get(f"{address}trade-off.pdf").content.startswith(b"%PDF")


def test_a_download_holds_the_weights_and_the_card(train, client):
    response = client.get(f"{train().get_absolute_url()}checkpoint.zip")
    assert response.streaming and "hotels-v1-run1-counter.zip" in response["Content-Disposition"]
    archive = ZipFile(io.BytesIO(response.getvalue()))
    assert archive.read("summary/weights") == b"3"
    assert b"# Counter" in archive.read("README.md")


def test_the_page_tells_of_pruning_before_and_after(train, client, settings):
    settings.CHECKPOINTS_KEPT = 1
    address = train().get_absolute_url()
    assert "The next training will delete" in client.get(address).text
    assert "never pruned" in client.post(f"{address}keep/", {"keep": "yes"}, follow=True).text
    client.post(f"{address}keep/", {"keep": "no"})
    train(seed=1)
    page = client.get(address).text
    assert "Its weights were deleted" in page and "an abacus" in page
    assert "Decode again" not in page
    assert client.get(f"{address}checkpoint.zip").status_code == 404


def test_decoding_again_by_page(train, version, client, run_jobs):
    address = train().get_absolute_url()
    form = client.get(address).context["form"]
    assert ([*form.fields], form["beams"].value()) == (["version", "split", "beams"], 4)
    given = {"version": version.pk, "split": "test", "beams": "2", "steps": "9"}
    assert "trains nothing" in client.post(f"{address}decode/", given, follow=True).text
    run_jobs()
    assert Run.objects.last().outputs.first().summaries["b"] == "3 steps, 2 beams"
    assert Checkpoint.objects.count() == 1


def test_side_by_side_marks_picks_and_cuts(train, shop_version, client):
    run = train(shop_version)
    response = client.get(run.side_by_side_url)
    product, page = response.context["comparison"].product, unescape(response.text)
    by_text = {a.passage.text: a.choices[0] for _, answers in product.questions for a in answers}
    example = snapshots.example(response.context["entry"])
    first, *middle, last = (by_text[p.text] for p in shuffled(example).sources[0].passages)
    assert (first.is_picked, last.chance) == (True, None)
    assert {(choice.is_picked, choice.shown_chance) for choice in middle} == {(False, "0.49")}
    for text in ["7 tokens were cut", "Picked by Counter", f"picked 1 of {len(LABELLED)} pairs"]:
        assert text in page
    assert "covers dev and test only" in client.get(f"{run.side_by_side_url}&split=train").text
    assert "its classifier picked" in client.get(run.get_absolute_url()).text
