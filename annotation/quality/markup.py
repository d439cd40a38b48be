"""Markdown as HTML that is safe in any page."""

from functools import lru_cache

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

# The text stands under a dialog's or a card's h2.
TOP_HEADING, LOWEST_HEADING = 3, 6


class Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://", "mailto:"))


# Single line breaks are kept, so that plain text reads as it was typed.
PARSER = Markdown("js-default", {"html": False, "breaks": True}).disable("image")


@lru_cache(maxsize=64)
def html(text: str) -> SafeString:
    tokens = PARSER.parse(text)
    _renumber_headings(tokens)
    for at, token in enumerate(tokens):
        token.attrs.pop("style", None)  # a column's alignment, which the CSP would refuse
        if token.type == "th_open" and not tokens[at + 1].content:
            token.tag = tokens[at + 2].tag = "td"
        for child in token.children or []:
            if child.type == "link_open":  # Following it must not leave the task.
                child.attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    return SafeString(PARSER.renderer.render(tokens, PARSER.options, {}))


def _renumber_headings(tokens: list[Token]) -> None:
    """Skip no level, whichever the author used: screen readers navigate by them."""
    above: list[str] = []
    for token in tokens:
        if token.type == "heading_open":
            above = [tag for tag in above if tag < token.tag] + [token.tag]
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(TOP_HEADING + len(above) - 1, LOWEST_HEADING)}"
