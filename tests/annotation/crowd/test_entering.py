import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from hypothesis import given
from hypothesis import strategies as st

from annotation.crowd import identity, limits
from annotation.models import Consent, Project, Slot, Visit, Worker
from tests.fixtures.crowd import Browser


def stored():
    return [model.objects.count() for model in (User, Worker, Visit, Consent, Session)]


def test_nothing_is_stored_before_consent_or_on_declining(new_link):
    link, browser, before = new_link(), Browser(), stored()
    assert "<strong>record</strong>" in browser.open(link, "p1").text
    assert "return your submission on Prolific" in browser.send(decline="yes").text
    assert stored() == before


def test_consent_makes_an_annotator_of_one_stage_who_has_no_password(new_link, labelling):
    labelling.is_for_writers = True
    labelling.save(update_fields=["is_for_writers"])
    Browser().enter(new_link(), "5f3abc")
    visit = Visit.objects.get()
    member = visit.worker.member
    assert (member.role, member.stage_ids, member.is_writer) == ("annotator", [labelling.pk], True)
    assert (visit.batch_id, visit.submission_id, visit.desk.quota) == ("B1", "B1-5f3abc", 2)
    assert "5f3abc" not in member.user.username
    assert not member.user.has_usable_password()
    assert identity.platform_ids([member]) == {member.pk: ("prolific", "5f3abc")}


def test_the_text_that_each_agreed_to_is_kept(new_link):
    link, slow = new_link(), Browser()
    Browser().enter(link, "p1")
    slow.open(link, "p2")
    link.consent = "We also publish them."
    link.save()
    assert "changed while you were reading" in slow.send(agree="yes").text
    slow.send(agree="yes")
    texts = Visit.objects.order_by("pk").values_list("consent__text", flat=True)
    assert list(texts) == ["We **record** your answers.", "We also publish them."]


def test_a_double_click_whose_first_reply_is_lost_locks_nobody_out(new_link):
    browser = Browser()
    browser.open(new_link(), "p1")
    url, form, cookies = browser.url, browser.form | {"agree": "yes"}, set(browser.cookies)
    browser.post(url, form)
    for name in set(browser.cookies) - cookies:
        del browser.cookies[name]
    assert browser.post(url, form, follow=True).context["visit"] == Visit.objects.get()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda link: type(link).objects.update(is_open=False), "is closed"),
        (lambda link: Project.objects.update(state="archived"), "is closed"),
        (lambda link: Project.objects.update(state="paused"), "is paused"),
        (lambda link: Slot.objects.update(state=Slot.State.CLOSED), "no tasks for you"),
    ],
)
def test_an_obstacle_is_told_before_consent_and_holds_after_it(new_link, change, reason):
    link, early = new_link(), Browser()
    early.open(link, "p1")
    change(link)
    for page in (Browser().open(link, "p2"), early.send(agree="yes")):
        assert (page.status_code, reason in page.text, "I agree" in page.text) == (409, True, False)
    assert not Worker.objects.exists()


@pytest.mark.parametrize("bad", ["{{%PROLIFIC_PID%}}", "=1+1", "a\0b", "x" * 101, "é"])
def test_what_is_no_id_is_refused_by_name(new_link, bad):
    page = Browser().open(new_link(), bad)
    assert (page.status_code, "“PROLIFIC_PID”" in page.text) == (400, True)


def test_a_plain_link_takes_a_typed_id_and_gives_each_their_own_code(new_link):
    link = new_link("plain", id_parameter="student", completion_code="")
    assert 'name="student"' in Browser().go(f"/crowd/join/{link.token}/").text
    pages = [Browser().enter(link, name).work(2).finish() for name in ("ann@x.org", "bob")]
    codes = list(Visit.objects.order_by("pk").values_list("code", flat=True))
    assert len(set(codes)) == 2
    assert all(f'value="{code}"' in page.text for code, page in zip(codes, pages, strict=True))


def test_knowing_the_ids_opens_neither_the_work_nor_the_code(new_link):
    link, thief = new_link(), Browser()
    owner = Browser().enter(link, "p1").work(2)
    owner.finish()
    thief.open(link, "p2")
    own_consent_form = thief.form
    pages = [
        thief.open(link, "P1"),
        thief.send(code="AAAA-AAAA-AAAA-AAAA"),
        thief.send(code=""),
        thief.send(**own_consent_form, agree="yes"),
    ]
    assert all("Enter your resume code" in page.text for page in pages)
    pages.append(thief.go(f"{owner.prefix}/finish/"))
    assert pages[-1].status_code == 403
    assert not any("ALLDONE1" in page.text or owner.resume_code in page.text for page in pages)
    assert Visit.objects.count() == 1


def test_the_cookie_or_the_resume_code_leads_back_to_the_same_task(new_link):
    link, other = new_link(), Browser()
    first = Browser().enter(link, "p1")
    held = first.claim()["task"]["id"]
    assert first.open(link, "p1").context["visit"] == first.visit
    other.open(link, "p1")
    other.send(code=first.resume_code.lower().replace("-", " "))
    assert other.settle().claim()["task"]["id"] == held
    assert first.resume_code not in str(list(Worker.objects.values()))


def test_a_shared_computer_can_forget_its_worker(new_link):
    browser = Browser().enter(link := new_link(), "p1")
    browser.send(forget="yes")
    assert "Enter your resume code" in browser.open(link, "p1").text


def test_two_workers_in_one_browser_do_not_mix(new_link):
    link, ann, bob = new_link(), Browser(), Browser()
    ann.enter(link, "ann")
    bob.cookies = ann.cookies
    bob.enter(link, "bob").work(1)
    assert (ann.claim()["done"], bob.claim()["done"]) == (0, 1)


def test_a_second_study_raises_the_quota_and_repeats_no_task(new_link):
    link = new_link()
    browser = Browser().enter(link, "p1").work(1)
    assert "One job at a time" in browser.open(link, "p1", "B2").text
    browser.work(1).finish()
    assert "ALLDONE1" not in browser.enter(link, "p1", "B2").page.text
    assert browser.work(2).claim()["idle"]["reason"] == "quota"
    member = Worker.objects.get().member
    assert (member.desks.get().quota, member.assignments.filter(state="counted").count()) == (4, 4)


def test_a_hit_that_is_accepted_again_submits_its_new_assignment(new_link):
    browser = Browser().enter(link := new_link("mturk"), "A1").work(2)
    browser.open(link, "A1", assignmentId="AGAIN")
    assert 'name="assignmentId" value="AGAIN"' in browser.send(agree="yes").text
    assert Visit.objects.count() == 1


def test_a_preview_shows_consent_and_guidelines_and_stores_nothing(new_link):
    link, before = new_link("mturk"), stored()
    page = Browser().open(link, "A1", assignmentId="ASSIGNMENT_ID_NOT_AVAILABLE")
    assert all(text in page.text for text in ("Accept the HIT", "<strong>record", "ontrastive"))
    assert not any(text in page.text for text in ("<form", "The porter was slow"))
    assert stored() == before


@pytest.mark.parametrize("target", ["", "javascript:x", "https://www.mturk.com.example.org"])
def test_a_hit_is_submitted_only_to_a_listed_address(new_link, target):
    page = Browser().open(new_link("mturk"), "A1", turkSubmitTo=target)
    assert (page.status_code, "turkSubmitTo" in page.text) == (400, True)


def test_guessing_and_entering_are_limited(new_link, monkeypatch):
    link, guesser = new_link(), Browser()
    monkeypatch.setattr(limits, "CONSENTING", limits.Limit("consenting", times=1, minutes=1))
    owner = Browser().enter(link, "p1")
    guesser.open(link, "p2")
    assert guesser.send(agree="yes").status_code == 429
    guesser.open(link, "p1")
    assert [guesser.send(code="A").status_code for _ in range(11)] == [403] * 10 + [429]
    assert owner.open(link, "p1").status_code == 200


def test_forgetting_leaves_no_id_and_ends_the_visit(new_link):
    browser = Browser().enter(new_link(), "5f3abc", "study9").work(1)
    member = browser.visit.worker.member
    identity.forget(member)
    rows = str([*Worker.objects.values(), *Visit.objects.values()])
    assert not any(text in rows for text in ("5f3abc", "study9"))
    assert identity.platform_ids([member]) == {}
    assert browser.go(f"{browser.prefix}/visit/").status_code == 403
    assert not Slot.objects.filter(state=Slot.State.LEASED).exists()


@given(st.text(identity.LETTERS, min_size=16, max_size=16), st.sampled_from(["", " ", "-", " – "]))
def test_a_resume_code_is_read_however_it_is_typed(letters, gap):
    issued = identity.as_issued(letters)
    assert identity.RESUME_CODE.fullmatch(issued)
    assert identity.as_issued(gap.join(letters.lower())) == issued
