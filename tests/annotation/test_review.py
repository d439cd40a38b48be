import json

from django.urls import reverse

from annotation.engine import responding
from tests.fixtures.work import give, labels, let_leases_expire, set_overlap, take


def page(name, *arguments):
    return reverse(name, args=["hotels", *arguments])


def test_a_flag_reaches_the_lead_as_text(labelling, lead, annotator, new_pair, client_for):
    item = new_pair()
    task = take(annotator, labelling)
    responding.flag(annotator, labelling, task.pk, note="<i>Not English</i>")
    responding.skip(annotator, labelling, task.pk)
    client, url = client_for(lead), page("review_task", task.pk)
    assert url in client.get(page("pair", item.pk)).text
    url += "?queue=skipped"
    assert "&lt;i&gt;Not English" in client.get(url).text
    assert "Skipped by annotator" in client.post(url, {"action": "clear_flags"}, follow=True).text
    assert "Nothing to review" in client.post(url, {"action": "offer"}, follow=True).text


def test_settings_change_the_overlap_of_open_tasks(project, lead, new_pair, client_for, run_jobs):
    new_pair()
    form = {"name": "Inns", "label-max_sentences": 10, "write-max_words": 50}
    for key in ("label", "write"):
        form |= {f"{key}-overlap": 5, f"{key}-lease_minutes": 9, f"{key}-guidelines": "Be kind."}
    client = client_for(lead)
    assert (
        "less than or equal to 20"
        in client.post(page("project_settings"), form | {"label-max_sentences": 21}).text
    )
    client.post(page("project_settings"), form)
    run_jobs()
    labelling = project.stages.first()
    assert (labelling.slots.count(), labelling.options) == (10, {"max_sentences": 10})


def test_raw_labels_hold_every_response_under_pseudonyms(
    labelling, lead, team, new_pair, client_for
):
    set_overlap(labelling, 1)
    new_pair()
    task = take(team[0], labelling)
    let_leases_expire()
    take(team[1], labelling)
    for member, label in ((team[0], "common"), (team[1], "common"), (team[1], "contrastive")):
        give(member, task, labels(task, label))
    content = client_for(lead).get(page("responses")).getvalue()
    first, second = map(json.loads, content.splitlines())
    assert [(r["annotator"], r["revision"], r["counted"]) for r in first["responses"]] == [
        (team[0].pseudonym, 1, False),
        (team[1].pseudonym, 1, False),
        (team[1].pseudonym, 2, True),
    ]
    assert first["result"]["labels"] == first["responses"][2]["answer"]["labels"]
    assert (first["payload"], second["responses"]) == (task.payload, [])
    assert b"bob" not in content
