"""The model card: what a checkpoint is, what it learnt from, and how to use it."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from modeling.markdown import escape, grid
from modeling.parts import PRODUCT_KINDS
from modeling.summarizers.base import Summarizer
from modeling.training.folders import CARD_FILE
from modeling.training.record import Record, shown
from modeling.training.watching import Findings, Point

_PLOT = "trade-off"
_USE = """```sh
sumbench summarize DATASET --split test --checkpoint THIS_FOLDER --out outputs.json
sumbench score outputs.json
```"""
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def files(record: Record, system: Summarizer) -> dict[str, bytes]:
    """Return the card, and the figure that it shows, by their names."""
    found = {CARD_FILE: markdown(record, system).encode()}
    if trials := record.findings.trials:
        from modeling import plots

        found |= {f"{_PLOT}.{form}": plots.trade_off(trials, form) for form in ("svg", "pdf")}
    return found


def markdown(record: Record, system: Summarizer) -> str:
    settings = [(f"`{name}`", escape(shown(value))) for name, value in record.settings.items()]
    versions = ", ".join(f"{name} {number}" for name, number in record.libraries.items())
    model = record.settings.get("model")
    blocks = [
        _front_matter(record),
        f"# {escape(system.title)}",
        escape(system.description),
        f"Trained with Sumbench{f' from {escape(model)}' if model else ''}.",
        "## Use",
        _USE,
        "## Data",
        *_data(record),
        "## Training",
        *_training(record),
        *_trials(record.findings),
        "## Settings",
        grid(["Setting", "Value"], settings),
        f"Versions: {escape(versions)}.",
        "## Limits",
        "\n".join(f"- {limit}" for limit in _limits(record)),
    ]
    return "\n\n".join(blocks) + "\n"


def kept_points(findings: Findings) -> list[Point]:
    """Return each model's reading at the step whose weights were kept, or the last before it."""
    kept = {
        point.model: point
        for point in findings.history
        if point.step <= findings.kept_steps.get(point.model, point.step)
    }
    return list(kept.values())


def cut_input(findings: Findings) -> str:
    if not findings.tokens_cut:
        return "No input was cut."
    return (
        f"Input was cut to fit in {findings.examples_cut:,} of {findings.examples:,} training "
        f"examples, by {findings.tokens_cut:,} tokens in all."
    )


def _of_products(record: Record) -> bool:
    return not PRODUCT_KINDS.isdisjoint(record.kinds)


def _front_matter(record: Record) -> str:
    task = "community-qa-summarization" if _of_products(record) else "opinion-summarization"
    fields = {"pipeline_tag": "summarization", "tags": ["sumbench", record.system, task]}
    # The hub refuses a card whose base model is a folder.
    if _HUB_NAME.fullmatch(model := record.settings.get("model", "")) and not Path(model).exists():
        fields["base_model"] = model
    return "\n".join(["---", *(f"{k}: {json.dumps(v)}" for k, v in fields.items()), "---"])


def _data(record: Record) -> Iterator[str]:
    unit = "Products" if _of_products(record) else "Pairs"
    rows = [(f"{unit} in {split}", f"{size:,}") for split, size in record.sizes.items()]
    rows.append(("Dataset's SHA-256", f"`{record.dataset_hash}`"))
    if record.corpus_hash:
        rows.append(("Entities in the corpus", f"{len(record.trained_on.corpus):,}"))
        rows.append(("Corpus's SHA-256", f"`{record.corpus_hash}`"))
    rows.append(("Examples trained on", f"{record.findings.examples:,}"))
    yield grid(["What", "Value"], rows)
    yield cut_input(record.findings)


def _training(record: Record) -> Iterator[str]:
    findings = record.findings
    hardware = f" on {escape(findings.hardware)}" if findings.hardware else ""
    yield f"It took {findings.seconds / 60:,.1f} minutes{hardware}, with seed {record.seed}."
    if points := kept_points(findings):
        yield grid(["Model", "Stage", "Step kept", "Loss", "Dev ROUGE-1"], map(_point_row, points))
    yield from map(escape, findings.notes)


def _point_row(point: Point) -> list[str]:
    dev = "not scored" if point.dev_rouge1 is None else f"{point.dev_rouge1:.2f}"
    return [escape(point.model), escape(point.stage), f"{point.step:,}", f"{point.loss:.3f}", dev]


def _trials(findings: Findings) -> Iterator[str]:
    if not findings.trials:
        return
    rows = [
        [f"{t.setting} {t.value:g}", f"{t.quality:.2f}", f"{t.overlap:.2f}", "yes" * t.is_chosen]
        for t in findings.trials
    ]
    yield "## Co-decoding on dev"
    yield grid(["Value", findings.trials[0].metric, "Overlap", "Chosen"], rows)
    yield (
        "Overlap is the same metric between a pair's contrastive summaries (delta), or between "
        "different pairs' common summaries (gamma). Lower is more distinct."
    )
    yield f"![Quality against overlap for each value]({_PLOT}.svg)"


def _limits(record: Record) -> Iterator[str]:
    yield "A summary can state what no source says. Check it before you rely on it."
    yield "It has learnt one dataset's domain and language, and may repeat its training text."
    if record.sizes.get("dev"):
        yield "Dev was used for choices in training, so dev scores run high. Report test scores."
    yield "Sumbench refuses to run it on the entities that it trained on."
    yield (
        "Each subfolder is a transformers model, but `generate` alone does not lay out the input "
        "or decode as this system does."
    )
    yield "The licences of the base model and of the data apply to these weights."
