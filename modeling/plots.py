"""Figures for pages and papers. Only jobs and commands import this."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from modeling.training.watching import Trial

_INK, _ACCENT, _GRID = "#1c2324", "#0d6e6e", "#dfe1dc"
# An <img> takes no colours from its page, so it brings those of the dark theme with it.
_DARK = {_INK: "#e7eae9", _ACCENT: "#62c9c2", _GRID: "#343b3d"}
_LONGEST_NAME = 40
_SETTINGS = {
    "delta": ("δ", "Contrastive summaries", "Intra"),
    "gamma": ("\N{GREEK SMALL LETTER GAMMA}", "Common summaries", "Inter"),
}


class Point(NamedTuple):
    name: str
    value: float
    interval: Sequence[float] | None = None
    is_hollow: bool = False  # sets it apart, as for the human upper bound


def intervals(
    rows: Sequence[Point],
    *,
    label: str = "",
    format: Literal["svg", "pdf"] = "svg",
    line_at: float | None = None,
) -> bytes:
    """Draw each row as a dot on its interval, from the top down, over an axis named `label`."""
    return _saved(lambda: _draw(rows, label, line_at), format)


def trade_off(trials: Sequence[Trial], format: Literal["svg", "pdf"] = "svg") -> bytes:
    """Draw quality against overlap for each value tried, as in figure 4 of the CoCoSum paper."""
    return _saved(lambda: _draw_trials(trials), format)


def _saved(draw: Callable[[], Figure], format: str) -> bytes:
    style = {
        "text.parse_math": False,  # A name may hold dollar signs.
        "font.size": 10,
        "svg.fonttype": "none",
        "svg.hashsalt": "sumbench",
        "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
        **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor"], _INK),
        **dict.fromkeys(["xtick.color", "ytick.color"], _INK),
    }
    file, undated = io.BytesIO(), {"Date" if format == "svg" else "CreationDate": None}
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # A browser has its own fonts.
        draw().savefig(file, format=format, transparent=True, metadata=undated)
    return _themed(file.getvalue()) if format == "svg" else file.getvalue()


def _draw(rows: Sequence[Point], label: str, line_at: float | None) -> Figure:
    figure = Figure(figsize=(5.5, 0.8 + 0.28 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for place, row in enumerate(rows):
        colour = _INK if row.is_hollow else _ACCENT
        if row.interval:
            axes.plot(row.interval, [place, place], color=colour, linewidth=1.5)
        shape = {"marker": "D", "fillstyle": "none"} if row.is_hollow else {"marker": "o"}
        axes.plot([row.value], [place], color=colour, **shape)  # type: ignore[arg-type]
    if line_at is not None:
        axes.axvline(line_at, color=_INK, linewidth=0.8, linestyle=":")
    axes.set_yticks(range(len(rows)), [_shortened(row.name) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlabel(textwrap.fill(label, 45))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color=_GRID)
    axes.set_axisbelow(True)
    axes.spines[["top", "right", "left"]].set_visible(False)
    return figure


def _draw_trials(trials: Sequence[Trial]) -> Figure:
    settings = list(dict.fromkeys(trial.setting for trial in trials))
    figure = Figure(figsize=(5.5, 2.9 * len(settings)))
    figure.set_layout_engine("constrained", hspace=0.08)
    for setting, [axes] in zip(
        settings, figure.subplots(len(settings), squeeze=False), strict=True
    ):
        _draw_path(axes, sorted((t for t in trials if t.setting == setting), key=lambda t: t.value))
    return figure


def _draw_path(axes: Axes, trials: Sequence[Trial]) -> None:
    symbol, title, overlap = _SETTINGS[trials[0].setting]
    places: dict[tuple[float, float], list[Trial]] = {}  # Values that do alike share a label.
    for trial in trials:
        places.setdefault((trial.overlap, trial.quality), []).append(trial)
    # The line is faint, since labels cross it.
    axes.plot(*zip(*places, strict=True), color=_ACCENT, linewidth=1, alpha=0.35)
    axes.plot(*zip(*places, strict=True), "o", color=_ACCENT, markersize=4)
    for place, here in places.items():
        values = ", ".join(f"{t.value:g}{' (chosen)' * t.is_chosen}" for t in here)
        # A label goes on the side away from the point that is most nearly above or below it.
        nearest = min(places, key=lambda other: (other == place, abs(other[0] - place[0])))
        offset = (0, -18 if nearest[1] > place[1] else 11)
        axes.annotate(
            f"{symbol} = {values}", place, offset, textcoords="offset points", ha="center"
        )
        if any(trial.is_chosen for trial in here):
            axes.plot(*place, color=_ACCENT, marker="o", markersize=11, fillstyle="none")
    axes.margins(0.22)
    axes.invert_xaxis()  # As in the paper, the upper right is best.
    axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
    axes.set_xlabel(f"{overlap}-{trials[0].metric} (more distinct to the right)")
    axes.set_ylabel(f"{trials[0].metric} on dev")
    axes.ticklabel_format(useOffset=False)
    axes.grid(color=_GRID)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def _shortened(name: str) -> str:
    """Cut from the middle, since names that begin alike differ at their ends."""
    name = " ".join("".join(c if c.isprintable() else " " for c in name).split())
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half + 1 :]}"


def _themed(svg: bytes) -> bytes:
    rules = "".join(
        f'[style*="{paint}: {light}"]{{{paint}:{dark}!important}}'
        for light, dark in _DARK.items()
        for paint in ("fill", "stroke")
    )
    dark = f"@media (prefers-color-scheme:dark){{{rules}}}</style>"
    return svg.replace(b"</style>", dark.encode(), 1)
