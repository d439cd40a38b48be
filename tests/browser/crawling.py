"""Finding a site's pages by following its links, and telling which were never found."""

import re
from collections import Counter, deque
from copy import deepcopy
from dataclasses import dataclass
from html import unescape
from http.cookies import SimpleCookie
from urllib.parse import urldefrag, urljoin, urlsplit

from django.conf import settings
from django.http import HttpResponse
from django.test import Client

from perf.routes import flattened

LINK = re.compile(r'(?:<a [^>]*?href|hx-get|data-poll|<img [^>]*?src)="([^"]*)"')
ALIKE = 3  # addresses to open of those that differ only in their numbers and their query's values


@dataclass(frozen=True)
class Found:
    """A page as it was served. It may be the answer to a POST."""

    url: str
    cookies: SimpleCookie
    response: HttpResponse

    @property
    def templates(self) -> list[str]:
        return [template.name for template in self.response.templates]


class Crawl:
    def __init__(self):
        self.pages: list[Found] = []
        self.routes: set[str] = set()
        self.broken: list[str] = []

    def note(self, client: Client, response: HttpResponse) -> bool:
        """Keep a response if it is a whole page, and return whether it is HTML at all."""
        request = response.wsgi_request
        if request.resolver_match:
            self.routes.add(request.resolver_match.route)
        if response.streaming or "text/html" not in response.headers.get("Content-Type", ""):
            return False
        if response.text.lstrip().startswith("<!doctype"):
            self.pages.append(Found(request.get_full_path(), deepcopy(client.cookies), response))
        return True

    def open(self, client: Client, url: str, data=None) -> None:
        self.note(client, client.get(url) if data is None else client.post(url, data, follow=True))

    def follow_links(self, client: Client, *starts: str) -> None:
        waiting, seen, alike = deque((url, "") for url in starts), set(starts), Counter()
        client.raise_request_exception = False
        while waiting:
            url, origin = waiting.popleft()
            response = client.get(url)
            if response.status_code >= 400:
                self.broken.append(f"{origin} links to {url}, which gives {response.status_code}")
            links = LINK.findall(response.text) if self.note(client, response) else []
            for link in [*links, response.headers.get("Location", "")]:
                target = urldefrag(urljoin(url, unescape(link))).url
                if urlsplit(target).netloc or target in seen or target.startswith("/static/"):
                    continue
                seen.add(target)
                alike[kind := re.sub(r"\d+|=[^&]*", "", target)] += 1
                if alike[kind] <= ALIKE:
                    waiting.append((target, url))

    def distinct(self) -> list[Found]:
        """Return few pages, which between them hold every template that any page was made from."""
        chosen, left = [], {name for page in self.pages for name in page.templates}
        while left:
            chosen.append(max(self.pages, key=lambda page: _worth(page, left)))
            left -= set(chosen[-1].templates)
        return sorted(chosen, key=lambda page: page.url)

    def missed_templates(self) -> set[str]:
        (root,) = settings.TEMPLATES[0]["DIRS"]
        pages = (path for path in root.rglob("*.html") if "{% extends" in path.read_text())
        used = {name for page in self.pages for name in page.templates}
        return {str(path.relative_to(root)) for path in pages} - used

    def missed_routes(self, lead: Client, slugs: list[str]) -> set[str]:
        """Name the patterns that were not reached, less the API's and those that take no GET."""
        return {
            pattern.name or route
            for route, pattern in flattened()
            if route not in self.routes
            and not re.match("api/(?!docs/)", route)
            and all(lead.get(_url(route, slug)).status_code != 405 for slug in slugs)
        }


def _worth(page: Found, wanted: set[str]) -> tuple[int, int]:
    return len(wanted.intersection(page.templates)), len(page.response.content)


def _url(route: str, slug: str) -> str:
    return "/" + re.sub(r"<[^>]+>", "1", route.replace("<slug:slug>", slug))
