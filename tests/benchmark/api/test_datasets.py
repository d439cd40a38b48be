import io
import zipfile

from benchmark import runs


def test_a_lead_freezes_and_a_researcher_reads_and_downloads(
    add_pair, api_for, api, lead, annotator, outsider, run_jobs
):
    for number in range(4):
        add_pair(f"a{number}", f"b{number}")
    add_pair("x", "y", state="draft")
    as_lead = api_for(lead)
    assert api("get", "versions/next/")["finished"] == 4
    api("post", "versions/", status=403)
    assert "share above 0" in as_lead.refusal(
        "post", "versions/", {"train": 0, "dev": 0, "test": 0}
    )
    job = as_lead("post", "versions/", {"train": 1, "dev": 0, "test": 1}, status=202)
    assert as_lead("post", "versions/", status=202)["id"] == job["id"]
    run_jobs()

    (listed,) = api("get", "versions/")["results"]
    assert listed["sizes"] == {"train": 2, "dev": 0, "test": 2}
    version = api("get", "versions/1/")
    assert (version["audit"]["examples"], version["statistics"][0]["kind"]) == (4, "contrastive")
    assert api("get", "versions/1/omissions/")["results"][0]["reason"] == "Not started"

    as_lead("patch", "versions/terms/", {"credit": "Our own reviews."})
    assert as_lead("patch", "versions/terms/", {"licence": "mit"})["credit"] == "Our own reviews."
    zips = {name: api("get", f"versions/1/{name}.zip") for name in version["formats"]}
    assert b"Our own" in zipfile.ZipFile(io.BytesIO(zips["huggingface"])).read("README.md")
    api("get", "versions/1/coqasum.zip", status=404)
    api_for(annotator)("get", "versions/1/", status=403)
    api_for(outsider)("get", "versions/1/", status=404)


def test_examples_are_paged_searched_and_read_beside_outputs(version, api):
    runs.execute(run := runs.create(version, system="lexrank-tfidf"))
    first = api("get", "versions/1/examples/", {"limit": 3, "sort": "-contrastive.rouge1"})
    rest = api.client.get(first["next"]).json()
    rows = first["results"] + rest["results"]
    assert (sorted(row["position"] for row in rows), rest["next"]) == ([0, 1, 2, 3, 4], None)
    assert all(row["figure"] is not None for row in rows)
    (found,) = api("get", "versions/1/examples/", {"find": "at A3"})["results"]
    assert found["key"] == "a3|b3"
    for asked in ({"sort": "rouge9"}, {"run": run.pk + 1}):
        assert "Choose from" in api.refusal("get", "versions/1/examples/", asked)

    example = api("get", f"versions/1/examples/{found['position']}/", {"run": run.pk})
    assert [source["id"] for source in example["sources"]] == ["a3", "b3"]
    assert example["references"]["common"] == ["The staff are kind."]
    (output,) = example["outputs"]
    sentence = output["summaries"][0]["sentences"][0]
    assert sentence["text"] in sentence["evidence"]
    assert "contrastive.rouge1" in output["scores"]
