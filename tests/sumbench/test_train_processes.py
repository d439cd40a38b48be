"""`sumbench train` on a real, tiny model: killed, and shared between processes."""

import json
import signal
import subprocess
import sys

import pytest
from safetensors.torch import load_file

from modeling.training import folders
from perf.site import environment
from tests.sumbench.test_train_command import sumbench, write_pairs

# The command, killed as it is about to print a dev score for step 6.
DOOMED = """
import os, signal
from sumbench import cli
from sumbench.management.base import ProgressBar
ProgressBar.say = lambda _, line: "step 6" in line and os.kill(os.getpid(), signal.SIGKILL)
cli.main()
"""


@pytest.fixture
def train(tiny_bart, tmp_path):
    write_pairs(tmp_path / "data" / "train.json", "12", "78")
    write_pairs(tmp_path / "data" / "dev.json", "34")
    return [
        *("train", tmp_path / "data", "--system=seq2seq", f"--model={tiny_bart}", "--json"),
        *("--epochs=3", "--batch-size=2", "--learning-rate=0.01", "--save-seconds=0"),
        *("--min-tokens=2", "--common-min-tokens=2", "--max-tokens=6", "--precision=float32"),
    ]


@pytest.fixture
def python(tmp_path):
    def run(*arguments):
        command, variables = [sys.executable, *arguments], environment(tmp_path / "state")
        return subprocess.run(command, env=variables, capture_output=True, text=True)

    return run


def test_a_killed_training_resumes_to_the_same_weights(train, python, tmp_path, capsys):
    killed, whole = tmp_path / "killed", tmp_path / "whole"
    stopped = python("-c", DOOMED, *train, "--out", killed)
    assert stopped.returncode == -signal.SIGKILL, stopped.stderr
    resumed = sumbench(*train, "--out", killed)
    assert "from step 5" in capsys.readouterr().err
    assert resumed["history"] == sumbench(*train, "--out", whole)["history"]
    one, other = (load_file(out / "summary" / "model.safetensors") for out in (killed, whole))
    assert all(one[name].equal(other[name]) for name in other)
    assert not (killed / "resume").exists()


def test_two_processes_make_one_checkpoint_and_one_report(train, python, tmp_path):
    out = tmp_path / "out"
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    ended = python(*torchrun, "--nproc-per-node=2", "-m", "sumbench", *train, "--out", out)
    assert ended.returncode == 0, ended.stderr
    report = json.loads(ended.stdout)
    assert report["hardware"].startswith("2 × ")
    assert (report["examples"], report["history"][-1]["step"]) == (6, 9)
    assert ended.stderr.count("dev ROUGE-1") == 3
    assert folders.read(out).settings == report["settings"]
    dev = ["summarize", tmp_path / "data", "--split=dev", "--out", tmp_path / "o.json", "--json"]
    assert sumbench(*dev, "--checkpoint", out)["summaries"] == 3
