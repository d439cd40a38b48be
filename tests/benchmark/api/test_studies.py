import io
import zipfile

from benchmark.models import Study
from tests.benchmark.studies.test_results import runs_of
from tests.fixtures.studies import add_judges, judge_all

STUDIES = "versions/1/studies/"


def test_a_study_from_forecast_to_downloads(shop_version, api_for, lead, run_jobs):
    api = api_for(lead, "shop")
    long, short, _ = runs_of(shop_version, long=2, short=1, unwanted=3)
    body = {"name": "Ours", "systems": [long.pk, short.pk], "split": "train", "judges": 2}
    body |= {"criteria": "Coherence: Is it clear?"}
    (forecast,) = api("post", f"{STUDIES}forecast/", body)["methods"]
    assert (forecast["tasks"], forecast["judgments"]) == (8, 16)
    assert "systems" in api.refusal("post", STUDIES, body | {"systems": ["references"]})
    assert not Study.objects.exists()

    study = api("post", STUDIES, body, status=202)
    own = f"{STUDIES}{study['id']}/"
    assert study["design"]["criteria"] == {"Coherence": "Is it clear?"}
    assert api("get", f"{own}results/") == {"job": None, "results": None}
    run_jobs()
    judge_all(Study.objects.get(), add_judges(shop_version.project, 1))
    (stage,) = api("get", f"{own}progress/")["stages"]
    assert (stage["key"], stage["judgments"], stage["planned"]) == ("study-1-best-worst", 8, 16)
    assert api("post", f"{own}close/")["closed_at"]
    assert api("get", f"{own}results/")["job"]["state"] == "queued"
    run_jobs()

    results = api("get", f"{own}results/")["results"]
    rows = results["tables"]["best-worst-scores"]["rows"]
    assert {row["name"]: row["cells"][0]["value"] for row in rows} == {"long": 100, "short": -100}
    assert results["status"] == "Closed early, with 8 of 16 judgments."
    assert rb"\begin{tabular}" in api("get", f"{own}tables/results.tex")
    assert api("get", f"{own}plots/{results['plots'][0]}.pdf").startswith(b"%PDF")
    archive = zipfile.ZipFile(io.BytesIO(api("get", f"{own}judgments.zip")))
    assert archive.read("methods.txt").decode().strip() == results["paragraph"]
    assert api("get", STUDIES)["results"] == [api("get", own)]
    api_for(lead)("get", own, status=404)  # The hotels project has no such study.
