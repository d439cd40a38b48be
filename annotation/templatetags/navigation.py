from django import template
from django.http import HttpRequest
from django.urls import reverse

from annotation.models import Member, Role

register = template.Library()

TABS = {
    Role.LEAD: [
        ("project", "Overview"),
        ("imports", "Import"),
        ("pairs", "Pairs"),
        ("aspects", "Aspects"),
        ("people", "People"),
        ("review", "Review"),
        ("work", "Annotate"),
        ("versions", "Datasets"),
        ("jobs", "Jobs"),
        ("project_settings", "Settings"),
    ],
    Role.RESEARCHER: [("versions", "Datasets"), ("jobs", "Jobs")],
    Role.ANNOTATOR: [],
}


@register.simple_tag
def project_tabs(request: HttpRequest, member: Member) -> list[tuple[str, str, bool]]:
    """Return each tab's address and label, and whether the page lies under it."""
    tabs = [
        (reverse(name, args=[member.project.slug]), label)
        for name, label in TABS[Role(member.role)]
    ]
    here = max((url for url, _ in tabs if request.path.startswith(url)), key=len, default=None)
    return [(url, label, url == here) for url, label in tabs]
