import io
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation import projects
from annotation.aspects import labels
from annotation.aspects.changes import training_of
from annotation.models import AspectLabel, Item, Sentence
from annotation.views.aspects import urlpatterns

LABELS = b"sentence,aspect\nvolt,battery\npixel,\n"


def url(name, *arguments):
    return reverse(name, args=["hotels", *arguments])


@pytest.fixture
def client(client_for, lead, gadget_aspects):
    return client_for(lead)


@pytest.fixture
def other_project(outsider):
    return projects.create(name="Other", slug="other", workflow="comparative", lead=outsider)


def test_only_leads_get_in(client_for, researcher, annotator, outsider):
    for who, status in [(researcher, 403), (annotator, 403), (outsider, 404)]:
        client = client_for(who)
        for page in urlpatterns:
            address = url(page.name, *[1] * len(page.pattern.converters))
            assert (client.get(address).status_code, client.post(address).status_code) == (
                (status,) * 2
            )


def test_a_lead_cannot_reach_into_another_project(client, other_project, add_sentences):
    aspect = other_project.aspects.first()
    file = labels.upload(other_project, "a.csv", io.BytesIO(b"sentence,aspect\nBig,room\n"))
    for name in ["aspect_edit", "aspect_up", "aspect_delete"]:
        assert client.post(url(name, aspect.pk), {"name": "x"}).status_code == 404
    for name in ["aspect_skipped", "aspect_remove_labels"]:
        assert client.post(url(name, file.pk)).status_code == 404

    (ours,), (theirs,) = add_sentences("ours"), add_sentences("secret", project=other_project)
    our_aspect = ours.side.item.project.aspects.first()
    for sentence, to in [(ours, aspect), (theirs, our_aspect)]:
        page = client.post(url("aspects"), {"sentences": [sentence.pk], "to": to.pk})
        assert "Nothing was moved" in page.text
    assert not Sentence.objects.exclude(aspect=None).exists()
    assert "secret" not in client.get(url("aspects"), {"pair": theirs.side.item_id}).text


def test_the_empty_page_leads_to_pairs(client):
    assert "Pick pairs" in client.get(url("aspects")).text


def test_filters_and_the_picture(client, project, add_sentences, gadget_aspects):
    battery, screen = gadget_aspects.values()
    volts = add_sentences("Low volt", "high volt", "<b>flat</b>", aspect=battery)
    pixels = add_sentences("low pixel", aspect=screen)
    add_sentences("low withdrawn", aspect=screen, state=Item.State.WITHDRAWN)
    Sentence.objects.filter(pk=volts[1].pk).update(confidence=40)
    Sentence.objects.filter(pk=volts[2].pk).update(confidence=90)
    labels.move(project, [pixels[0].pk], screen.pk)

    def shown(**filters):
        context = client.get(url("aspects"), filters).context
        return list(context["page"]), [bar.counts for bar in context["bars"]]

    assert shown() == shown(aspect="x", pair="\0", page=9) == (volts + pixels, [[3], [1]])
    assert shown(aspect=screen.pk) == shown(view="moved") == (pixels, [[3], [1]])
    assert shown(q="VOLT low") == (volts[:1], [[1], [0]])
    assert shown(pair=volts[0].side.item_id) == (volts, [[2, 1], [0, 0]])
    assert shown(view="unsure")[0][:2] == volts[1:]
    assert "&lt;b&gt;flat" in client.get(url("aspects")).text


def test_queries_do_not_grow_with_sentences(
    client, add_sentences, gadget_aspects, django_assert_max_num_queries
):
    for _ in range(10):
        add_sentences(*"abcdef", aspect=gadget_aspects["screen"])
    with django_assert_max_num_queries(20):
        assert len(client.get(url("aspects")).context["page"]) == 50


def test_a_move_is_all_or_nothing(client, add_sentences, gadget_aspects):
    battery, screen = gadget_aspects.values()
    (free,) = add_sentences("a", aspect=battery)
    (started,) = add_sentences("b", aspect=battery, state=Item.State.ACTIVE)

    def move(ids, to):
        return client.post(url("aspects"), {"sentences": ids, "to": to.pk}).text

    assert "has been started" in move([free.pk, started.pk], screen)
    assert "Tick the sentences" in move([], screen)
    assert "Tick the sentences" in move(["9" * 30], screen)
    assert screen.sentences.count() == 0
    assert "Cannot move" in move([free.pk], battery)
    assert "Moved 1 sentence to screen." in move([free.pk], screen)
    assert list(AspectLabel.objects.values_list("text", "aspect")) == [("a", screen.pk)]
    client.post(url("aspect_forget_moves"))
    assert (AspectLabel.objects.count(), screen.sentences.get()) == (0, free)


def test_editing_aspects(client, project):
    client.post(url("aspect_add"), {"name": "fit", "examples": "Snug\r\n\r\n Loose "})
    fit = project.aspects.last()
    assert (fit.name, fit.examples) == ("fit", "Snug\nLoose")
    refused = client.post(url("aspect_edit", fit.pk), {"name": "screen", "examples": "Kept"})
    assert "both be named" in refused.text and "Kept" in refused.text
    client.post(url("aspect_up", fit.pk))
    assert project.aspects.all()[1] == fit
    assert "Deleted “fit”" in client.post(url("aspect_delete", fit.pk), follow=True).text


def test_replacing_the_aspects_regroups(client, project, add_sentences, gadget_aspects, run_jobs):
    (sentence,) = add_sentences("loud woofer", aspect=gadget_aspects["screen"])
    assert "both be named" in client.post(url("aspect_list"), {"aspects": "a\nA"}).text
    client.post(url("aspect_list"), {"aspects": "fit: snug\r\nsound: loud woofer"})
    run_jobs()
    sentence.refresh_from_db()
    assert sentence.aspect.name == "sound"
    client.post(url("aspect_restore"))
    assert project.aspects.count() == 6


def test_uploading_and_removing_labels(client, project):
    def upload(content):
        sent = {"file": SimpleUploadedFile("a.csv", content)}
        return client.post(url("aspect_labels"), sent, follow=True).text

    assert "line 4: there is no aspect “fit”" in upload(LABELS + b"snug,fit\n")
    with patch("annotation.aspects.forms.LARGEST_UPLOAD", 10):
        assert "is larger than" in upload(LABELS)
    assert "1 skipped" in upload(LABELS)
    assert "adds nothing" in upload(LABELS)
    file = project.label_files.get()
    assert "a.csv, line 3" in client.get(url("aspect_skipped", file.pk)).text
    client.post(url("aspect_remove_labels", file.pk))
    assert not AspectLabel.objects.exists()


def test_retraining_reports_held_out_accuracy(client, project, run_jobs, tiny_encoder, monkeypatch):
    monkeypatch.setattr("annotation.aspects.classifiers.DEFAULT_ENCODER", tiny_encoder)
    rows = "".join(f"volt {n},battery\npixel {n},screen\n" for n in range(50))
    labels.upload(project, "a.csv", io.BytesIO(f"sentence,aspect\n{rows}".encode()))
    assert "Has changes to learn" in client.get(url("aspect_labels")).text

    client.post(url("aspect_retrain"), {"encoder": "/any/folder"})
    assert (run_jobs(), training_of(project).encoder) == ([], tiny_encoder)
    client.post(url("aspect_retrain"))
    client.post(url("aspect_retrain"))
    assert [job.state for job in run_jobs()] == ["succeeded"]
    page = client.get(url("aspect_labels")).text
    assert "Right on 20 held-out labels" in page and "Has changes to learn" not in page
