"""Thirty simulated crowd workers annotate real data over HTTP, with the controls and without."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path

from perf.simulation import findings, people, screens
from perf.simulation.lead import Lead
from perf.simulation.material import Hotels, Json, Products
from perf.simulation.screens import Screen
from perf.simulation.working import Seat, Shift
from perf.site import ROOT, Site, running_site

# How many of each stage's tasks the lead does first. With controls they become its hidden checks.
LEADS_TASKS = {"label": 30, "write": 3, "rewrite": 20, "summarize": 0, "validate": 0}
SENTENCES_A_TASK = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared/data")
    parser.add_argument("--pairs", type=int, default=30, help="of CoCoTrip's train and dev")
    parser.add_argument("--products", type=int, default=80, help="of CoQASum's train")
    parser.add_argument("--checks", type=int, default=10, help="percent of the tasks handed out")
    parser.add_argument("--seed", type=int, default=0)


def measure(options: argparse.Namespace) -> Json:
    hotels = Hotels.load(options.shared, options.pairs)
    products = Products.load(options.shared, options.products)
    arms = {"with_controls": options.checks, "without": None}
    with seeded_site(options.seed) as site, ThreadPoolExecutor(4) as pool:
        token = site.command("token")["token"]
        runs = {
            (name, arm): pool.submit(run, site, token, data, options.seed, checks=checks)
            for name, data in (("comparative", hotels), ("qa", products))
            for arm, checks in arms.items()
        }
        report = {name: {arm: runs[name, arm].result() for arm in arms} for name, _ in runs}
    wrong = {arm: 1 - found["accuracy"]["label"] for arm, found in report["comparative"].items()}
    return {"ratio": wrong["without"] / wrong["with_controls"], **report}


def seeded_site(seed: int) -> AbstractContextManager[Site]:
    """The site's secret key seeds its draw of hidden checks."""
    return running_site(SUMBENCH_SECRET_KEY=f"simulation-{seed}")


def run(site: Site, token: str, data: Hotels | Products, seed: int, *, checks: int | None) -> Json:
    """Take one project from import to its last stage. With no rate of checks, no control is on."""
    workflow = "comparative" if isinstance(data, Hotels) else "qa"
    lead = Lead(site.url, token, name=f"{workflow} {checks}", workflow=workflow)
    stages = _pairs(lead, data) if isinstance(data, Hotels) else _products(lead, data)
    seats = [Seat(person) for person in people.crowd(seed)]
    for stage, screen in stages.items():
        if lead.is_finished(stage):
            continue
        own_tasks = lead.work(stage, screen, LEADS_TASKS[stage])
        if checks is not None:
            lead.protect(stage, own_tasks, check_percent=checks)
        else:
            lead.unprotect(stage)
        Shift(lead, stage, screen, [seat for seat in seats if seat.fate == "completed"]).run()
    found = findings.of(lead, stages, seats)
    if "label" in stages:
        found["accuracy"]["label_by_dawid_skene"] = findings.weighed_accuracy(
            lead, "label", stages, seats
        )
    return found


def _pairs(lead: Lead, hotels: Hotels) -> dict[str, Screen]:
    lead.bring_in(hotels.reviews())
    lead.send("PATCH", "stages/label/settings/", options={"max_sentences": SENTENCES_A_TASK})
    lead.upload("pairs/upload/", "file", hotels.pairing(), min_words=1, max_words=1000)
    lead.start()
    labelling = screens.Votes("sentences", ("common", "contrastive"))
    return {"label": labelling, "write": screens.Summarizing(hotels)}


def _products(lead: Lead, products: Products) -> dict[str, Screen]:
    lead.bring_in(products.pairs())
    lead.send("POST", "products/choose/", seeds=5, min_seeds=3)
    lead.start()
    return {
        "rewrite": screens.Rewriting(products),
        "summarize": screens.Polishing(products),
        "validate": screens.Votes("candidates", ("same", "different")),
    }
