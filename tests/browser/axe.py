"""Accessibility faults, as axe-core finds them. `make test` fetches it from npm."""

from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / ".venv/npm/node_modules/axe-core/axe.min.js"
# Every stable rule of levels A and AA, and the best practices. Axe's default omits WCAG 2.2.
TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
RUN = """async tags => {
  const found = await axe.run({runOnly: tags, resultTypes: ["violations"]});
  return found.violations.flatMap(rule => rule.nodes.map(node =>
    `${rule.id} at ${node.target}: ${node.failureSummary.split(/\\n\\s*/).slice(1).join("; ")}`));
}"""


def violations(page) -> list[str]:
    """Return one line for each element that breaks a rule, in the page as it now stands."""
    if not SCRIPT.is_file():
        pytest.skip("axe-core is not installed: `make test` fetches it with npm")
    if not page.evaluate("'axe' in window"):
        page.evaluate(SCRIPT.read_text())  # A script element would be refused by our CSP.
    return page.evaluate(RUN, TAGS)
