from annotation.quality import rules
from tests.annotation.quality.conftest import start_pair
from tests.fixtures.work import check_tallies


def test_ending_on_agreement_refits_unfinished_tasks(project, labelling, lead, run_jobs):
    start_pair(project)
    assert rules.change(labelling, lead, ends_on_agreement=False, gold_mark=80) is None
    assert rules.change(labelling, lead, ends_on_agreement=True)
    run_jobs()
    assert labelling.slots.filter(state=0).count() == 2 * labelling.tasks.count()
    assert "accuracy mark from 75 to 80" in project.log.earliest("pk").summary
    check_tallies()


def test_the_recommended_controls_keep_what_a_lead_has_set(resolved, labelling, lead):
    rules.change(labelling, lead, fastest_wpm=900)
    report = rules.turn_on_recommended(labelling, lead)
    labelling.refresh_from_db()
    assert (labelling.fastest_wpm, labelling.redoes_stopped) == (900, True)
    assert (labelling.practice_size, labelling.gold_size) == (5, 4)
    assert report.done[-1] == "Added 4 hidden checks."
    assert report.left == ["Add 16 hidden checks when more tasks are resolved."]
    assert rules.turn_on_recommended(labelling, lead).done == []
