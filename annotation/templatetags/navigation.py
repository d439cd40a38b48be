from dataclasses import dataclass

from django import template
from django.http import HttpRequest
from django.urls import reverse

from annotation.models import Member, Role
from annotation.workflows import WORKFLOWS

register = template.Library()

Page = tuple[str, str]  # a URL's name, and its label
Tab = tuple[str, list[Page]]  # a label, and the pages under it
ANALYSIS: list[Tab] = [
    ("Datasets", [("versions", "Datasets")]),
    ("Compare", [("compare", "Compare")]),
    ("Jobs", [("jobs", "Jobs")]),
]
CAMPAIGN: list[Tab] = [
    ("People", [("people", "Team"), ("crowd", "Crowd"), ("pay", "Pay")]),
    ("Quality", [("quality", "Quality")]),
    (
        "Review",
        [("review", "Queue"), ("tasks", "All tasks"), ("writing", "Writing"), ("log", "Log")],
    ),
    ("Annotate", [("work", "Annotate")]),
]


@dataclass(frozen=True)
class Link:
    url: str
    label: str
    is_current: bool


def _tabs(member: Member) -> list[Tab]:
    if not member.is_lead:
        return ANALYSIS if member.role == Role.RESEARCHER else []
    first = [("project", "Overview"), ("imports", "Import")]
    own = WORKFLOWS[member.project.workflow].tabs
    return [
        *((label, [(name, label)]) for name, label in (*first, *own)),
        *CAMPAIGN,
        *ANALYSIS,
        ("Settings", [("project_settings", "Settings")]),
    ]


@register.simple_tag
def project_tabs(request: HttpRequest, member: Member) -> dict[str, list[Link]]:
    """Return the project's tabs, and the pages under the current one if it has several."""
    slug = member.project.slug
    tabs = {
        title: {reverse(name, args=[slug]): label for name, label in pages}
        for title, pages in _tabs(member)
    }
    urls = (url for pages in tabs.values() for url in pages)
    here = max(filter(request.path.startswith, urls), key=len, default=None)
    beside = next((pages for pages in tabs.values() if here in pages and len(pages) > 1), {})
    return {
        "tabs": [Link(next(iter(pages)), title, here in pages) for title, pages in tabs.items()],
        "pages": [Link(url, label, url == here) for url, label in beside.items()],
    }
