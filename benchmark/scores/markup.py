"""The rows of the leaderboard's picture and tables, as HTML.

A template takes several times as long over hundreds of cells. Every name is escaped here.
"""

from collections.abc import Callable
from html import escape

from django.utils.safestring import SafeString

from benchmark.scores.results import ALPHA, HUMAN, Result
from benchmark.scores.tables import Ranking, Sheet
from modeling.reports import Cell, Table, number

_DIGITS = 2
_MARGIN = 3  # percent of the picture's width, on each side

Scale = Callable[[float], str]


def table_rows(table: Table) -> SafeString:
    return SafeString(
        "".join(
            f'<tr class="{"is-apart" * row.is_apart}"><th scope="row">{escape(row.name)}</th>'
            f"{''.join(map(_cell, row.cells))}</tr>"
            for row in table.rows
        )
    )


def _cell(cell: Cell) -> str:
    if cell.value is None:
        return "<td>–</td>"
    value, ends = f"{cell.value:z.2f}", cell.interval
    value = f"<b>{value}</b>" if cell.is_bold else value
    marks = f"<sup>{cell.marks}</sup>" if cell.marks else ""
    interval = f" <small>[{ends[0]:z.2f}, {ends[1]:z.2f}]</small>" if ends else ""
    return f"<td>{value}{marks}{interval}</td>"


def baseline_options(sheet: Sheet) -> SafeString:
    tested = sorted({run for ranking in sheet.rankings for run in ranking.places})
    return SafeString(
        "".join(
            f'<option value="{run}"{" selected" * (run == sheet.baseline)}>'
            f"{escape(sheet.names[run])}</option>"
            for run in tested
        )
    )


def picture(sheet: Sheet) -> SafeString:
    """Draw each system's interval, beside what the tests say of it."""
    results = sheet.focus.results.values()
    ends = [end for result in results for end in result.interval or [result.mean]]
    low, high = min(ends), max(ends)

    def scale(value: float) -> str:
        share = (value - low) / (high - low) if high > low else 0.5
        return f"{_MARGIN + (100 - 2 * _MARGIN) * share:.1f}%"

    rows = "".join(_picture_row(sheet, result, scale) for result in results)
    axis = f"<span>{number(low, 1)}</span><span>{number(high, 1)}</span>" if high > low else ""
    return SafeString(f'{rows}<li class="axis" aria-hidden="true"><div>{axis}</div></li>')


def _picture_row(sheet: Sheet, result: Result, scale: Scale) -> str:
    low, high = result.interval or (result.mean, result.mean)
    return (
        f'<li class="{"" if result.number in sheet.focus.places else "is-unranked"}">'
        f"<span>{escape(sheet.names[result.number])}</span>"
        f'<svg aria-hidden="true"><line x1="{scale(low)}" x2="{scale(high)}" y1="50%" y2="50%"/>'
        f'<circle cx="{scale(result.mean)}" cy="50%" r="5"/></svg>'
        f"<b>{number(result.mean, _DIGITS)}</b><small>{_finding(sheet, result)}</small></li>"
    )


def _finding(sheet: Sheet, result: Result) -> str:
    ranking, best = sheet.focus, sheet.focus.best
    reach = f"{result.examples:,} of {sheet.size:,} examples"
    if result.number == HUMAN:
        return "The references" if result.is_whole else f"The references, on {reach}"
    if not result.is_whole:
        return f"Not ranked: {reach}"
    findings = []
    if best and len(ranking.places) > 1:
        is_best = result.mean == best.mean
        findings.append("Best" if is_best else _difference(ranking, result, best, "the best"))
    if result.number == sheet.baseline:
        findings.append("The baseline")
    elif sheet.baseline in ranking.places:
        baseline = ranking.results[sheet.baseline]
        findings.append(_difference(ranking, result, baseline, "the baseline"))
    return "<br>".join(findings)


def _difference(ranking: Ranking, result: Result, other: Result, name: str) -> str:
    p_value = ranking.p_value(result.number, other.number) or 0.0
    shown = "p &lt; 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    if p_value >= ALPHA:
        return f"No clear difference from {name} ({shown})"
    gap = result.mean - other.mean
    return f"Clearly {'above' if gap > 0 else 'below'} {name}, by {abs(gap):.2f} ({shown})"


def verdict(sheet: Sheet) -> str:
    """Say in plain text what holds of the best system."""
    ranking, best = sheet.focus, sheet.focus.best
    others = len(ranking.places) - 1
    if not ranking.places:
        return "No system covers all of these examples, so none is ranked."
    if best is None:
        return "Neither high nor low is better here, so there is no best."
    if not others:
        return "Only one system covers all of these examples, so there is nothing to test."
    beaten = sum(ranking.differ(best.number, run) for run in ranking.places)
    name = sheet.names[best.number]
    if not beaten:
        return f"{name} comes first, but is not clearly better than any other system."
    if beaten < others:
        return f"{name} comes first, and is clearly better than {beaten} of the {others} others."
    return f"{name} is clearly better than {'the' if others == 1 else 'every'} other system."
