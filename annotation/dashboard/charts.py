"""Laying out the picture of responses over time. Places are percentages of its size."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from django.utils.dateformat import format as written

from annotation.dashboard.throughput import Period, Throughput
from annotation.models import Stage
from modeling.axes import round_ticks

STUDIES = 3  # the tone that all studies share; a workflow's stages take those before it
MOST_LABELS = 5


@dataclass(frozen=True)
class Block:
    tone: int
    y: float
    height: float


@dataclass(frozen=True)
class Column:
    x: float
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Chart:
    width: float  # of a column
    columns: list[Column]
    values: list[tuple[float, int]]
    times: list[tuple[float, str]]
    legend: list[tuple[int, str]]


def over_time(recent: Throughput, stages: Sequence[Stage]) -> Chart:
    tones = {s.pk: STUDIES if s.is_standalone else s.position % STUDIES for s in stages}
    names = {tones[s.pk]: "Studies" if s.is_standalone else s.name for s in stages}
    ticks = round_ticks(0, max(period.responses for period in recent.periods), finest=1)
    pitch, every = 100 / len(recent.periods), ceil(len(recent.periods) / MOST_LABELS)
    short, long = ("H:i", "j M, H:i") if recent.unit == "hour" else ("j M", "D j M")
    placed = [(pitch * index, period) for index, period in enumerate(recent.periods)]
    columns = [
        Column(
            x + 0.14 * pitch,
            f"{written(period.start, long)}: {period.responses:,}",
            _blocks(period, tones, ticks[-1]),
        )
        for x, period in placed
    ]
    used = {block.tone for column in columns for block in column.blocks}
    return Chart(
        width=0.72 * pitch,
        columns=columns,
        values=[(100 - 100 * tick / ticks[-1], int(tick)) for tick in ticks],
        times=[(x + pitch / 2, written(period.start, short)) for x, period in placed[::-every]],
        legend=[(tone, names[tone]) for tone in sorted(used)],
    )


def _blocks(period: Period, tones: dict[int, int], top: float) -> list[Block]:
    by_tone: Counter[int] = Counter()
    for stage, responses in period.by_stage.items():
        by_tone[tones[stage]] += responses
    blocks, y = [], 100.0
    for tone, responses in sorted((+by_tone).items()):
        y -= (height := 100 * responses / top)
        blocks.append(Block(tone, y, height))
    return blocks
