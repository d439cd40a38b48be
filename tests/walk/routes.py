"""Every address that the site has, and the permission that each one states."""

from dataclasses import dataclass

from annotation.access import Audience
from annotation.api.base import AccountView, ProjectView
from perf.routes import flattened


@dataclass(frozen=True)
class Route:
    pattern: str
    # By method. None where nothing is stated. A page has one permission for all methods.
    permissions: dict
    takes_tokens: bool = False
    name: str = ""
    view: object = None

    @property
    def is_endpoint(self):
        return "*" not in self.permissions

    def permission(self, method):
        return self.permissions.get(
            method.lower().replace("head", "get"), self.permissions.get("*")
        )


def routes(patterns=None, prefix="/"):
    for route, entry in flattened(patterns, prefix):
        yield _route(route, entry)


def _route(pattern, entry):
    view = getattr(entry.callback, "cls", object)
    if issubclass(view, ProjectView):
        stated = {method: view.permission(found) for method, found in view.endpoints().items()}
    elif issubclass(view, AccountView):
        stated = dict.fromkeys(view.endpoints(), Audience.SIGNED_IN)
    else:
        stated = {"*": getattr(entry.callback, "permission", None)}
        return Route(pattern, stated, name=entry.name, view=entry.callback)
    return Route(pattern, stated, view.takes_tokens)


def unstated(found):
    """A project's address must state roles: being signed in is no permission there."""
    return [
        route.pattern
        for route in found
        for stated in route.permissions.values()
        if stated is None or ("<slug:slug>" in route.pattern and isinstance(stated, Audience))
    ]
