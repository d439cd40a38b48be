"""Whatever a project's page changes, an endpoint can change too."""

import inspect
import re

from tests.walk.routes import routes

# The URL name of each page that takes a POST, with an endpoint that does the same.
COUNTERPARTS = {
    "imports": "POST imports/",
    "import": "PATCH imports/*/",
    "import_delete": "DELETE imports/*/",
    "corpus_clear": "DELETE corpus/",
    "items_start": "POST items/start/",
    "items_clear": "DELETE items/drafts/",
    "item_remove": "DELETE items/*/",
    "item_restore": "POST items/*/restore/",
    "pairs_add": "POST pairs/",
    "pairs_group": "POST pairs/group/",
    "aspects": "POST sentences/moves/",
    "aspect_retrain": "POST classifier/",
    "aspect_list": "PUT aspects/",
    "aspect_add": "POST aspects/",
    "aspect_restore": "POST aspects/restore/",
    "aspect_edit": "PATCH aspects/*/",
    "aspect_up": "POST aspects/*/shift/",
    "aspect_down": "POST aspects/*/shift/",
    "aspect_delete": "DELETE aspects/*/",
    "aspect_labels": "POST label-files/",
    "aspect_forget_moves": "DELETE sentences/moves/",
    "aspect_remove_labels": "DELETE label-files/*/",
    "seeds": "POST products/choose/",
    "seed_swap": "POST seeds/*/swap/",
    "people": "POST invites/",
    "invite_revoke": "DELETE invites/*/",
    "member_change": "PATCH members/*/membership/",
    "member_steer": "POST members/*/stop/",
    "member_reset": "POST members/*/password-link/",
    "mark_as_model": "PUT members/*/model/",
    "remove_work": "POST members/*/removal/",
    "person_erase": "POST members/*/erase/",
    "own_rate": "PUT members/*/rates/*/",
    "own_rate_end": "DELETE members/*/rates/*/",
    "pay": "PATCH pay/terms/",
    "pay_rate": "PUT pay/rates/*/",
    "payout_new": "POST pay/sheets/",
    "payout": "PATCH pay/sheets/*/",
    "crowd_new": "POST crowd/links/",
    "crowd_edit": "PATCH crowd/links/*/",
    "crowd_steer": "DELETE crowd/links/*/",
    "crowd_record": "POST crowd/visits/*/resume-code/",
    "crowd_try": None,  # It stores nothing.
    "writing_scan": "POST writing/*/",
    "voters": "POST stages/*/voters/switch/",
    "review_task": "POST review/tasks/*/decide/",
    "log_undo": "POST log/*/undo/",
    "quality_rules": "PATCH stages/*/rules/",
    "quality_recommended": "POST stages/*/recommended/",
    "quality_checks": "POST stages/*/checks/",
    "quality_make": "POST tasks/*/check/",
    "quality_check": "PATCH checks/*/",
    "quality_use": "PATCH checks/*/",
    "quality_retire": "PATCH checks/*/",
    "quality_guidelines": "POST stages/*/guidelines/versions/",
    "quality_preview": "POST markdown/",
    "quality_version": "POST stages/*/guidelines/versions/*/restore/",
    "quality_practice": "POST stages/*/practice/",
    "quality_practice_on": "POST stages/*/practice/",
    "quality_practice_off": "DELETE stages/*/practice/",
    "quality_let_pass": "POST stages/*/practice/people/*/pass/",
    "quality_let_retry": "POST stages/*/practice/people/*/retry/",
    "job_cancel": "POST jobs/*/cancel/",
    "job_retry": "POST jobs/*/retry/",
    "project_settings": "PATCH stages/*/settings/",
    "project_state": "PUT state/",
    "project_clone": "POST copies/",
    "freeze": "POST versions/",
    "dataset_terms": "PATCH versions/terms/",
    "upload_outputs": "POST outputs/",
    "upload": "POST outputs/*/store/",
    "upload_discard": "DELETE outputs/*/",
    "run_start": "POST versions/*/runs/",
    "run_decode": "POST versions/*/runs/*/decode/",
    "run_remove": "DELETE versions/*/runs/*/",
    "checkpoint_keep": "PATCH versions/*/runs/*/checkpoint/",
    "leaderboard_plot": "POST versions/*/leaderboard/plot.pdf",
    "leaderboard_metrics": "POST versions/*/leaderboard/metrics/",
    "study_new": "POST versions/*/studies/",
    "study_close": "POST versions/*/studies/*/close/",
    "compare": "POST compare/",
}


def test_each_page_that_takes_a_post_has_an_endpoint():
    endpoints, pages = {None}, set()
    for route in routes():
        _, in_project, rest = route.pattern.partition("<slug:slug>/")
        if route.is_endpoint:
            endpoints |= {f"{m.upper()} {re.sub('<.*?>', '*', rest)}" for m in route.permissions}
        elif in_project and "POST" in inspect.getsource(route.view):
            pages.add(route.name)
    assert pages - set(COUNTERPARTS) == set()
    assert set(COUNTERPARTS.values()) - endpoints == set()
