import os
import re
import subprocess
import sys


def test_the_docs_script_goes_from_import_to_leaderboard(site, shared, pytestconfig):
    page = (pytestconfig.rootpath / "docs/api-script.md").read_text()
    (script,) = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    files = [shared / f"cocotrip/{split}.json" for split in ("train", "dev", "test")]
    variables = {"SUMBENCH_URL": site.url, "SUMBENCH_TOKEN": site.command("token")["token"]}
    printed = subprocess.check_output(
        [sys.executable, "-c", script, *files], env=os.environ | variables, text=True, timeout=600
    )
    assert "test split of CoCoTrip, version 1 (18 examples)" in printed
    rows = dict(re.findall(r"^\| (.+?) +\| \**(\d+\.\d\d)", printed, re.MULTILINE))
    human = float(rows.pop("Human upper bound"))
    assert sorted(rows) == ["LexRank (TF-IDF)", "LexRank (embeddings)"]
    assert all(20 < float(rouge1) < human for rouge1 in rows.values())
