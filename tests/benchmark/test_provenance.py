"""What a version and its cards say of people and models."""

import json

import pytest

from annotation import raw_labels
from annotation.authorship import programs
from annotation.engine import editing
from annotation.models import Project, Sentence, Task
from benchmark import exports, versions
from benchmark.models import Version
from tests.annotation.authorship.test_writing_page import prose, write
from tests.fixtures.qa_work import good_rewrite, match_steel
from tests.fixtures.work import labels, set_overlap, work_through


def exported(version, format, name):
    texts = {file.name: b"".join(file.chunks).decode() for file in exports.files(version, format)}
    return texts[name]


def sources(version):
    return {part.name: part.source for part in version.made_by}


@pytest.fixture
def finished(project, labelling, writing, team, lead, new_pair):
    set_overlap(labelling, 1), set_overlap(writing, 2)
    new_pair()
    Sentence.objects.exclude(text="Good toast.").update(confidence=90)
    work_through(team[0], labelling, labels)
    Task.objects.filter(pk=labelling.tasks.first().pk).update(corrections={"1": "common"})
    typed = write(team[0], writing, prose(1), seconds=80, pasted=0.1)
    write(team[1], writing, prose(2), pasted=0.7)
    box = next(iter(typed.responses.get().data["texts"]))
    editing.edit(typed, {box: prose(3)}, revision=1, by=lead)
    return versions.freeze(project).version


@pytest.mark.parametrize(
    ("format", "name"),
    [("cocotrip", "README.md"), ("huggingface", "README.md"), ("huggingface", "croissant.json")],
)
def test_each_card_says_who_made_what(finished, format, name):
    card = exported(finished, format, name)
    assert "A classifier grouped 3 sentences, and a lead gave the aspect of 1." in card
    assert "majority's vote. A lead decided or corrected labels in 1 task." in card
    assert card.count("a rule made them contrastive") == 1
    assert "2 responses by 2 people. Pasting was recorded for 2 responses: on average 40%" in card
    assert "half or more in 1 of them. A lead edited 1 response." in card


def test_marking_a_model_restates_a_version_and_keeps_its_hash(finished, team, lead, client_for):
    assert sources(finished)["Summary writing"] == "People"
    assert not versions.freeze(finished.project).is_restated
    programs.mark(team[0], lead, is_model=True)
    assert sources(Version.objects.get())["Summary writing"] == "People"
    again = versions.freeze(finished.project)
    stored = Version.objects.get()
    assert (again.is_new, again.is_restated, stored.digest) == (False, True, finished.digest)
    assert sources(stored)["Summary writing"] == "People and models"
    page = client_for(lead).get(stored.get_absolute_url()).text
    assert "1 response by 1 account marked as a model or program." in page
    listed = client_for(lead).get("/api/projects/hotels/versions/1/").json()["provenance"]
    assert [part["made_by"] for part in listed] == list(sources(stored).values())


def test_a_version_without_a_record_claims_nothing(finished):
    Version.objects.update(provenance={})
    card = exported(Version.objects.get(), "huggingface", "README.md")
    assert "| Labels and references of 1 pair | Not known |" in card


def test_nothing_in_a_sample_is_called_peoples_work(finished):
    Project.objects.update(is_sample=True)
    assert set(sources(Version.objects.get()).values()) == {"A model"}


def test_a_qa_card_names_the_rules_and_the_model(qa, kettle):
    for person in qa.people[:3]:
        work_through(person, qa.rewriting, good_rewrite)
    work_through(qa.writer, qa.writing, lambda task: {"text": "A steel lid and a cool handle."})
    for person in qa.people[:3]:
        work_through(person, qa.matching, match_steel)
    version = versions.freeze(qa.project).version
    assert sources(version) == {
        "Questions and answers": "Not known",
        "Seeds": "A program",
        "Rewriting": "People",
        "Summary writing": "People",
        "Question matching": "People",
        "Similar questions": "A model",
    }
    for format in ("coqasum", "rewrites"):
        assert "6 responses by 3 people. Pasting was not" in exported(version, format, "README.md")


def test_raw_labels_say_how_each_response_came_about(finished):
    *_, task = map(json.loads, raw_labels.lines(finished.project))
    keys = ("guidelines_version", "seconds", "pasted", "edited_by_lead", "by_model")
    assert [[response[key] for key in keys] for response in task["responses"]] == [
        [1, 80, 0.1, False, False],
        [1, 120, 0.7, False, False],
        [1, None, None, True, False],
    ]
