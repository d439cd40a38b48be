import json
from html import unescape
from re import findall

import pytest

from benchmark import audits, versions
from tests.modeling.audit.samples import leaking_product, product, prose

TEXT = f"<script>\x1b[2J ann@example.org {prose(1)}"


@pytest.fixture
def audit():
    examples = [leaking_product(key) for key in range(12)]
    examples += [product(f"<{s}>", [("Why?", TEXT)], [TEXT], s) for s in ("train", "test")]
    return audits.compute(lambda: iter(examples))


def test_an_audit_is_plain_json(audit):
    assert json.loads(json.dumps(audit)) == audit
    assert audit["problems"] == [f["verdict"] for f in audit["findings"]].count("problem") > 3


def test_the_lines_for_a_card_hold_no_text_of_the_dataset(audit):
    lines = audits.summary_lines(audit)
    assert lines[0].startswith("Duplicate text across splits: problem. ")
    assert "before the shuffle" in lines[-1]
    assert not any(text in "".join(lines) for text in ("script", "ann@", "<test>", prose(1, 1)))
    assert "sample of 3" in audits.summary_lines(audit | {"sampled": 3})[-1]


def test_the_text_for_a_terminal_is_masked_and_has_no_control_codes(audit):
    text = audits.as_text(audit)
    assert "- <test> (test), QA pair 1, also in <train> (train): <script>[2J [e-mail" in text


def test_the_versions_page_links_a_finding_to_its_example(
    project, add_pair, researcher, client_for
):
    add_pair("a&b #1", "c/d", references={"a": [TEXT], "b": [], "common": []})
    add_pair("a", "b")
    version, client = versions.freeze(project).version, client_for(researcher)
    page = client.get(version.get_absolute_url()).text
    card = page[page.index('id="audit"') :].split("</section>")[0]
    assert "1 problem to read" in card
    assert "&lt;script&gt;" in card
    assert "ann@" not in card
    [link] = findall(r'href="([^"]+)"', card)
    assert client.get(unescape(link)).context["entry"].key == "a&b #1|c/d"
