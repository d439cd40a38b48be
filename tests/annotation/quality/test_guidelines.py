import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.quality import guidelines
from annotation.quality.guidelines import html
from modeling.errors import InputError

TAGS = "p br h3 h4 h5 h6 ul ol li em strong s a code pre blockquote hr table thead tbody tr th td"
PIECES = ["<b>", "<script>", "[a](", "![a](", "https://a.example", "javascript:a", ")", '"', "\n"]
PIECES += ["# ", "### ", "|a|b|\n|:-|-:|\n", "`", "*", "> ", "<", ">", "- ", " "]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_only_harmless_tags_and_links_come_out(text):
    for tag, attributes in re.findall(r"<(\w+)([^>]*)>", html(text)):
        assert tag in TAGS.split()
        found = dict(re.findall(r'(\w+)="([^"]*)"', attributes))
        assert found.keys() <= {"href", "title", "target", "rel", "class"}
        assert (found.get("href") or "https://").startswith("https://")


def test_plain_text_keeps_its_lines_and_headings_skip_no_level():
    assert html("One\nTwo <b>") == "<p>One<br>\nTwo &lt;b&gt;</p>\n"
    assert re.findall(r"<h(\d)", html("## a\n#### b\n### c\n# d")) == list("3443")
    assert "<td></td>\n<th>b</th>" in html("| |b|\n|-|-:|\n|1|2|")
    assert 'rel="noopener noreferrer"' in html("[a](https://a.example)")


def test_versions_can_be_compared_and_gone_back_to(labelling, lead):
    second = guidelines.revise(labelling, "Be kind.\r\nBe quick.", lead)
    assert guidelines.revise(labelling, "Be kind.\nBe quick.\n", lead) == second
    third = guidelines.revise(labelling, "Be kind.\nBe careful.", lead, based_on=2)
    (change,) = guidelines.news(third)
    assert change.runs == [("kept", "Be "), ("removed", "quick."), ("added", "careful.")]
    assert guidelines.restore(second, lead).number == 4
    labelling.refresh_from_db()
    assert (labelling.guidelines, labelling.guidelines_version) == (second.text, 4)


@pytest.mark.parametrize("text", [" \n", "a" * (guidelines.MAX_CHARACTERS + 1)], ids=len)
def test_empty_and_overlong_text_is_refused(labelling, lead, text):
    with pytest.raises(InputError):
        guidelines.revise(labelling, text, lead)
    assert labelling.versions.count() == 1


def test_a_second_lead_is_shown_the_firsts_change_and_loses_nothing(labelling, lead, client_for):
    client, url = client_for(lead), "/projects/hotels/quality/label/guidelines/"
    client.post(url, {"text": labelling.guidelines + "\nFirst thought", "based_on": 1})
    page = client.post(url, {"text": "Second thought", "based_on": 1}).text
    assert "<ins>First thought</ins>" in page
    assert "Second thought</textarea>" in page
    assert 'name="based_on" value="2"' in page
    assert labelling.versions.count() == 2
