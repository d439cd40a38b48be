import json

import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from annotation.models import Response, Worker
from perf.browser import OFFLINE, executable

# In place of Playwright's own list, which turns off the partitioned storage that Chromium ships.
FEATURES_OFF = "--disable-features=MediaRouter,OptimizationHints,Translate"
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"


@pytest.fixture
def strict_page(tmp_path, monkeypatch, console_errors):
    """A page in a Chromium whose user has chosen to block third-party cookies."""
    if executable() is None:
        pytest.skip("Chromium is not on PATH")
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    (profile := tmp_path / "Default").mkdir()
    (profile / "Preferences").write_text(json.dumps({"profile": {"cookie_controls_mode": 1}}))
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch_persistent_context(
            tmp_path, executable_path=executable(), args=[*OFFLINE, FEATURES_OFF, LOOPBACK_ONLY]
        ) as context,
    ):
        context.on("weberror", lambda thrown: console_errors.append(str(thrown.error)))
        yield context.new_page()
        connections.close_all()


def press(screen, name, role="button"):
    screen.get_by_role(role, name=name).first.click()


def begin(screen):
    press(screen, "I agree")
    press(screen, "Start", "link")
    press(screen, "Got it")


def label_and_finish(screen):
    for choice in screen.locator("#task input[value=common]").all():
        choice.check()
    screen.locator("#submit").click()
    screen.locator("#idle").get_by_role("link", name="Finish").click()


def test_workers_come_from_both_platforms_and_hand_their_work_in(
    strict_page, live_server, stand_in, new_link, lead, client_for, settings
):
    page, hit, study = strict_page, new_link("mturk", tasks_each=1), new_link(tasks_each=1)
    cookie = client_for(lead).cookies[settings.SESSION_COOKIE_NAME]
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
    links = f"{live_server.url}/projects/hotels/crowd"
    page.goto(f"{links}/{hit.pk}/")
    stand_in.question = page.get_by_label("Question of the HIT").input_value()
    page.goto(f"{links}/{study.pk}/")
    stand_in.study_url = page.get_by_label("Study URL").input_value()

    frame = page.frame_locator("iframe")
    page.goto(f"{stand_in.url}/hit")
    expect(frame.get_by_text("Accept the HIT to begin")).to_be_visible()
    plain_cookie = "document.cookie = 'plain=1; SameSite=None; Secure'; document.cookie"
    assert page.frames[1].evaluate(plain_cookie) == ""  # so the blocking is on
    assert not Worker.objects.exists()

    page.goto(f"{stand_in.url}/hit?assignmentId=AS1&workerId=A1")
    begin(frame)
    frame.locator("#task input[value=contrastive]").first.check()
    expect(frame.locator("#saved")).to_have_text("Draft saved")
    page.reload()
    press(frame, "Continue", "link")
    expect(frame.locator("#task input[value=contrastive]").first).to_be_checked()
    page.once("dialog", lambda question: question.accept())
    frame.locator("#skip").click()
    expect(frame.locator("#saved")).to_have_text("Skipped")
    label_and_finish(frame)
    press(frame, "Submit the HIT")
    expect(frame.get_by_text("Handed in")).to_be_visible()

    page.goto(f"{stand_in.url}/study?PROLIFIC_PID=p1&STUDY_ID=s1&SESSION_ID=x1")
    press(page, "Open the study", "link")
    begin(page)
    label_and_finish(page)
    press(page, "Return to Prolific", "link")
    expect(page.get_by_text("Handed in")).to_be_visible()

    assert stand_in.received == [
        {"assignmentId": "AS1", "outcome": "completed", "tasks": "1", "code": "ALLDONE1"},
        {"cc": "ALLDONE1"},
    ]
    authors = Response.objects.values_list("assignment__member__worker__platform_id", flat=True)
    assert sorted(authors) == ["A1", "p1"]

    page.goto(f"{links}/{study.pk}/")  # The lead is still signed in.
    expect(page.get_by_label("Submission IDs")).to_have_value("x1")
    page.goto(f"{stand_in.url}/")
    with page.expect_console_message(lambda said: "frame-ancestors 'none'" in said.text):
        page.set_content(f'<iframe src="{links}/"></iframe>')
