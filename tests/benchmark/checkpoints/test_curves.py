from hypothesis import given
from hypothesis import strategies as st

from benchmark.checkpoints import curves
from modeling.training.watching import Point

VALUES = st.floats(0, 1000)


@given(st.dictionaries(st.integers(0, 10**6), st.tuples(VALUES, st.none() | VALUES), min_size=1))
def test_every_reading_lies_inside_its_chart(readings):
    [stage] = curves.stages([Point("m", "s", at, *readings[at]) for at in sorted(readings)], {})
    assert len(stage.loss.line) == len(readings)
    for chart in filter(None, [stage.loss, stage.rouge]):
        assert all(0 <= share <= 100 for dot in chart.line for share in dot)
        for ticks in (chart.steps, chart.values):
            assert 2 <= len({tick.label for tick in ticks}) == len(ticks) <= 6


def test_each_stage_has_its_charts_and_each_model_its_kept_step():
    history = [
        Point("contrastive", "Self-supervised", 10, 5.0),
        Point("contrastive", "Few-shot", 20, 2.0, 40.0),
        Point("contrastive", "Few-shot", 40, 1.0, 30.0),
        Point("common", "Few-shot", 20, 2.0, 35.0),
    ]
    first, second, third = curves.stages(history, {"contrastive": 20})
    assert (first.rouge, first.kept, third.kept) == (None, None, None)
    assert (second.rouge.kept, second.rouge.line[-1]) == ((0, 0), (100, 100))
