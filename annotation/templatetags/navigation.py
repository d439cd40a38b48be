from django import template
from django.http import HttpRequest
from django.urls import reverse

from annotation.models import Member, Role
from annotation.workflows import WORKFLOWS

register = template.Library()

OWN_TABS = ("", "")  # stands for the tabs of the project's workflow
TABS = {
    Role.LEAD: [
        ("project", "Overview"),
        ("imports", "Import"),
        OWN_TABS,
        ("people", "People"),
        ("review", "Review"),
        ("work", "Annotate"),
        ("versions", "Datasets"),
        ("compare", "Compare"),
        ("jobs", "Jobs"),
        ("project_settings", "Settings"),
    ],
    Role.RESEARCHER: [("versions", "Datasets"), ("compare", "Compare"), ("jobs", "Jobs")],
    Role.ANNOTATOR: [],
}


@register.simple_tag
def project_tabs(request: HttpRequest, member: Member) -> list[tuple[str, str, bool]]:
    """Return each tab's address and label, and whether the page lies under it."""
    tabs = [
        (reverse(name, args=[member.project.slug]), label)
        for tab in TABS[Role(member.role)]
        for name, label in (WORKFLOWS[member.project.workflow].tabs if tab == OWN_TABS else [tab])
    ]
    here = max((url for url, _ in tabs if request.path.startswith(url)), key=len, default=None)
    return [(url, label, url == here) for url, label in tabs]
