import csv
import io
from xml.etree import ElementTree

from modeling import plots
from modeling.reports import Cell, Head, Row, Table

NAME = "=A_1 | $5 & $6 <b>"
TABLE = Table(
    "System",
    [Head("R1", "Common", signature="rouge|f1"), Head("R2", "Common"), Head("Note")],
    [
        Row(NAME, [Cell(-1.234, (-2, 0.5), "†"), Cell(7, is_bold=True), Cell("50%")]),
        Row("People", [Cell(), Cell(-0.001), Cell()], is_apart=True),
    ],
    caption="100% of it",
)


def test_csv_is_one_unrounded_rectangle_that_runs_no_formula():
    first, second = csv.DictReader(io.StringIO(TABLE.to_csv()))
    assert first == {
        "System": f"'{NAME}",
        "Common R1": "-1.234",
        "Common R1 low": "-2",
        "Common R1 high": "0.5",
        "Common R1 marks": "†",
        "Common R1 signature": "rouge|f1",
        "Common R2": "7",
        "Note": "50%",
    }
    assert second["Common R1"] == ""


def test_markdown_keeps_names_as_text():
    text = TABLE.to_markdown()
    assert r"| =A\_1 \| \$5 \& \$6 \<b\> | -1.23† [-2.00, 0.50] | **7.00** | 50% |" in text
    assert "| People | – | 0.00 | – |" in text
    assert r"Common R1: rouge\|f1" in text


def test_latex_groups_columns_and_keeps_names_as_text():
    text = TABLE.to_latex()
    assert r"\multicolumn{2}{c}{Common}" in text
    assert r"\cmidrule(lr){2-3}" in text
    assert r"=A\_1 \textbar{} \$5 \& \$6 \textless{}b\textgreater{} & $-$1.23" in text
    assert r"\caption{100\% of it}" in text
    assert text.count(r"\midrule") == 2


def test_a_plot_keeps_names_as_text_and_follows_the_theme():
    points = [plots.Point(NAME, 1, (0, 2)), plots.Point("人", 3, is_hollow=True)]
    svg = plots.intervals(points, label="Score")
    assert {NAME, "人", "Score"} <= set(ElementTree.fromstring(svg).itertext())
    assert b"prefers-color-scheme:dark" in svg
    assert plots.intervals(points, format="pdf").startswith(b"%PDF")
