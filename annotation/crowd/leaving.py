"""How a visit ends, and the code that it earns."""

from django.urls import reverse

from annotation.models import Member


def finish_url(member: Member) -> str | None:
    """Return where a crowd worker goes to stop. The gate has put their visit on their account."""
    return reverse("crowd_finish") if hasattr(member.user, "visit") else None
