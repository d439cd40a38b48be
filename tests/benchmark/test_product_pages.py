import io
import json
from dataclasses import replace
from zipfile import ZipFile

import pytest

from annotation import projects
from annotation.models import Role
from benchmark import runs, versions
from tests.modeling.exports.products import LABELLED, REWRITES, unlabelled

INDEX = "/projects/shop/datasets/"
PAGE = f"{INDEX}1/"
READER = f"{PAGE}side-by-side/"


@pytest.fixture
def client(client_for, lead):
    return client_for(lead)


@pytest.mark.parametrize("name", ["coqasum", "huggingface", "rewrites"])
def test_who_may_download(shop, shop_version, client_for, lead, annotator, outsider, name):
    projects.add_member(shop, user=annotator.user, role=Role.ANNOTATOR)
    people = (lead, annotator, outsider)
    assert [client_for(p).get(f"{PAGE}{name}.zip").status_code for p in people] == [200, 403, 404]


def test_each_workflow_offers_its_own_formats_and_settings(version, shop_version, client):
    hotels = "/projects/hotels/datasets/1/"
    of_products = ["coqasum.zip", "rewrites.zip", "summary_words", "All categories"]
    of_pairs = ["cocotrip.zip", "common_words", "List the pairs", "reviews"]
    for address, shown in [(PAGE, of_products), (hotels, of_pairs)]:
        page = client.get(address).text
        assert [text for text in of_products + of_pairs if text in page] == shown
        assert page.index('id="audit"') < page.index(".zip")
    assert client.get(f"{PAGE}cocotrip.zip").status_code == 404
    assert client.get(f"{hotels}coqasum.zip").status_code == 404


def test_the_lists_speak_of_products(shop_version, client):
    assert "10 products are finished" in client.get(INDEX).text
    assert "Products of" in client.get(f"{PAGE}examples/").text


def test_an_import_downloads_shuffled_unless_its_order_is_asked_for(
    shop, add_finished_product, client
):
    def answers(query):
        archive = ZipFile(io.BytesIO(b"".join(client.get(f"{PAGE}coqasum.zip{query}"))))
        [record] = json.loads(archive.read("qa_summary_filtered_test.json"))
        return "".join(pair["answer"] for pair in record["qa_pair"])

    add_finished_product("B1", unlabelled(*(("Q?", a) for a in "abcdefg")), is_imported=True)
    versions.freeze(shop)
    page = client.get(PAGE).text
    assert "coqasum.zip?order=kept" in page
    assert "rewrites.zip" not in page
    assert answers("") != answers("?order=kept") == "abcdefg"


def test_a_product_beside_its_outputs(shop, add_finished_product, client):
    seed = replace(LABELLED[0], rewrites=(replace(REWRITES[1], text="<b>Fits.</b>"),))
    add_finished_product("B1", (seed, *LABELLED[1:]))
    runs.execute(runs.create(versions.freeze(shop).version, system="lexrank-tfidf"))
    summaries, sources = client.get(READER).text.split('id="sources"')
    for text in ["LexRank (TF-IDF)", "takes laptops of up to", "The sleeve fits a laptop."]:
        assert text in summaries
    assert sources.count("Does a laptop fit?</h3>") == 1
    for text in ["3 answers to 2 questions", "Similar question", "&lt;b&gt;Fits", "annotator-2"]:
        assert text in sources
