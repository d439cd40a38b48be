"""Feedback on a rewrite beside an annotate cycle, and preparing products beside embedding once."""

import argparse
import ast
import csv
import gzip
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from modeling.embeddings import DEFAULT_ENCODER
from modeling.qa.seeds import SeedRules
from perf import annotate
from perf.client import Client, seconds
from perf.site import ROOT, Site, running_site

POLL_SECONDS = 0.25
Pair = tuple[str, str, str]  # product, question, answer

# The library alone, at its defaults, in a process of its own.
EMBED_ONCE = """
import json, sys, time
from sentence_transformers import SentenceTransformer
model, questions = SentenceTransformer(sys.argv[1]), json.load(sys.stdin)
start = time.perf_counter()
model.encode(questions)
print(time.perf_counter() - start)
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    default = ROOT.parent / "shared/data/amazon_qa/QA_Video_Games.json.gz"
    parser.add_argument("--file", type=Path, default=default, help="Amazon QA, a product a line")
    parser.add_argument("--times", type=int, default=10, help="the size of the larger corpus")


def measure(options: argparse.Namespace) -> dict[str, Any]:
    pairs = read_pairs(options.file)
    embedding = embed_once([question for _, question in dict.fromkeys(pair[:2] for pair in pairs)])
    with running_site() as site, annotate.sumbench(tasks=10_000) as cycle:
        client = site.sign_in()
        usual = prepare(site, client, "usual", pairs)
        feedback, submit = rewriting(client, "usual")
        ms = annotate.median_ms(annotate_cycle=cycle, feedback=feedback, rewrite_cycle=submit)
        larger = prepare(site, client, "larger", multiplied(pairs, options.times))
    return {
        "ratio": ms["annotate_cycle"] / ms["feedback"],
        "prepare_over_embedding": usual["prepare"] / embedding["with_loading"],
        "prepare_over_embedding_alone": usual["prepare"] / embedding["alone"],
        "growth": larger["prepare"] / usual["prepare"],
        "median_ms": ms,
        "seconds": {"embedding": embedding, "usual": usual, "larger": larger},
    }


def read_pairs(path: Path) -> list[Pair]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [
            (product["asin"], question["questionText"], answer["answerText"])
            for product in map(ast.literal_eval, file)
            for question in product["questions"]
            for answer in question["answers"]
        ]


def multiplied(pairs: list[Pair], times: int) -> list[Pair]:
    """Each copy's questions differ by a mark, since equal texts would be embedded only once."""
    marks = "?!.,;:-~*#"
    return [
        (f"{product}-{copy}", question + marks[copy % 10] * (1 + copy // 10), answer)
        for copy in range(times)
        for product, question, answer in pairs
    ]


def embed_once(questions: list[str]) -> dict[str, float]:
    start = time.perf_counter()
    line = [sys.executable, "-c", EMBED_ONCE, DEFAULT_ENCODER]
    alone = float(subprocess.check_output(line, input=json.dumps(questions), text=True))
    return {"alone": alone, "with_loading": time.perf_counter() - start}


def prepare(site: Site, client: Client, slug: str, pairs: list[Pair]) -> dict[str, float]:
    """Time the import by command, then both buttons of the Products page, each to its job's end."""
    page = f"/projects/{slug}/products/"

    def press(path: str, form: dict[str, Any], *, then: str) -> None:
        client.call("POST", path, data=form)
        while 'hx-trigger="every' in (html := client.call("GET", page).text):
            time.sleep(POLL_SECONDS)
        if then not in html:
            raise RuntimeError(f"The job did not succeed:\n{html}")

    with tempfile.NamedTemporaryFile("w", suffix=".csv", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("asin", "question", "answer"), *pairs])
        file.flush()
        arguments = ("import", file.name, f"--project={slug}", "--workflow=qa")
        importing = seconds(lambda: site.command(*arguments))
    rules = asdict(SeedRules(min_seeds=1))
    return {
        "import": importing,
        "prepare": seconds(lambda: press(page, rules, then="Start annotation")),
        "start": seconds(lambda: press(f"/projects/{slug}/items/start/", {}, then=">Rewriting<")),
    }


def rewriting(client: Client, slug: str) -> tuple[annotate.Cycle, annotate.Cycle]:
    """Return functions that ask for feedback, and that submit and get the next task."""
    api = f"/api/projects/{slug}/stages/rewrite"
    task = client.call("POST", f"{api}/claim/").json()["task"]

    def send(action: str) -> Any:
        text = f"The product {task['payload']['question'][:100]} {task['payload']['answer'][:100]}"
        body = {"answer": {"text": text}}
        return client.call("POST", f"{api}/tasks/{task['id']}/{action}/", json=body).json()

    def submit() -> None:
        nonlocal task
        task = send("submit")["task"]

    return lambda: send("feedback")["faults"], submit
