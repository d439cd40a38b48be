from tests.benchmark.scores.conftest import add_run, hotels, three  # noqa: F401

BOARD = "versions/1/leaderboard/"


def test_no_scores_give_no_table(version, api):
    assert api("get", BOARD) == {"jobs": [], "standings": None}
    api("get", f"{BOARD}table.csv", status=404)


def test_the_json_and_the_files_are_those_of_the_page(three, api, run_jobs):  # noqa: F811
    api("get", BOARD)
    run_jobs()
    standings = api("get", BOARD, {"split": "test", "baseline": 1})["standings"]
    column = next(c for c in standings["columns"] if c["slug"] == standings["column"])
    best, close, poor, human = column["results"]
    assert [r["name"] for r in (best, poor, human)] == ["Good", "Poor <i>", "Human upper bound"]
    assert best["p_values"][str(poor["number"])] < 0.05 < best["p_values"][str(close["number"])]
    cell = standings["table"]["rows"][0]["cells"][0]
    assert (cell["value"], cell["marks"], cell["is_bold"]) == (best["mean"], "↑", True)
    for name in ("table.csv", "table.tex"):
        asked = {"split": "dev", "by": "category"}
        page = api.client.get(three[0].version.leaderboard_url + name, asked)
        assert api("get", BOARD + name, asked) == page.content
        assert b"Oslo (2)" in page.content
    for name, wrong in {"split": "train", "family": "x", "column": "x", "baseline": 9}.items():
        assert api.refusal("get", BOARD, {name: wrong}).startswith(f"{name}: Choose from")

    api("get", f"{BOARD}plot.pdf", status=404)
    api("post", f"{BOARD}plot.pdf", status=202)
    assert "rouge_first" in standings["lacking"]
    api("post", f"{BOARD}metrics/", {"metrics": ["rouge_first"]}, status=202)
    assert len(api("get", BOARD)["jobs"]) == 2
    run_jobs()
    assert "rouge_first" not in api("get", BOARD)["standings"]["lacking"]
    api("post", f"{BOARD}plot.pdf", status=202)
    run_jobs()
    assert api("get", f"{BOARD}plot.pdf").startswith(b"%PDF")
