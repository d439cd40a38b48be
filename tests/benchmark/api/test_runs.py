import io
import json
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile

from benchmark.models import Run

RUNS = "versions/1/runs/"


def test_only_allowed_models_are_offered_or_taken_and_no_path_is_told(version, api):
    systems = {system["name"]: system for system in api("get", "versions/1/systems/")}
    assert "dedupled" not in systems
    assert "encoder" not in [setting["name"] for setting in systems["lexrank-bert"]["settings"]]
    assert systems["counter"]["settings"][0]["choices"] == ["org/base", "our-bart"]
    for system, settings in [
        ("counter", {"model": "/etc"}),
        ("counter", {"beams": 10}),
        ("counter", {"steps": "3"}),
        ("lexrank-bert", {"encoder": "/etc"}),
    ]:
        assert next(iter(settings)) in api.refusal(
            "post", RUNS, {"system": system, "settings": settings}
        )
    assert "split" in api.refusal("post", RUNS, {"system": "counter", "split": "train"})
    assert not Run.objects.exists()


def test_training_decoding_again_and_removing(version, api, api_for, join, run_jobs):
    body = {"system": "counter", "settings": {"model": "our-bart", "tunes": True}}
    run = api("post", RUNS, body, status=202)
    assert (run["splits"], run["job"]["state"]) == (["dev", "test"], "queued")
    assert api("post", RUNS, body, status=202)["id"] == run["id"]
    run_jobs()
    own = f"{RUNS}{run['id']}/"
    read, training = api("get", own), api("get", f"{own}checkpoint/")
    assert (read["settings"]["beams"], read["cut"]["tokens_cut"]) == (4, 21)
    assert [point["step"] for point in training["curve"]] == [1, 2, 3]
    assert training["findings"]["kept_steps"] == {"summary": 2}
    assert training["notes"] == ["Made from <our-bart>."]
    assert "/srv" not in json.dumps([read, training, api("get", RUNS)])
    weights = zipfile.ZipFile(io.BytesIO(api("get", f"{own}checkpoint.zip")))
    assert weights.read("summary/weights") == b"3"
    assert api("get", f"{own}trade-off.pdf").startswith(b"%PDF")
    api("patch", f"{own}checkpoint/", {"is_kept": True})
    assert [(c["run"], c["is_kept"]) for c in api("get", "checkpoints/")["results"]] == [
        (run["id"], True)
    ]

    assert "steps" in api.refusal("post", f"{own}decode/", {"settings": {"steps": 9}})
    again = api("post", f"{own}decode/", {"settings": {"beams": 2}, "split": "test"}, status=202)
    run_jobs()
    outputs = api("get", f"{RUNS}{again['id']}/outputs/")["results"]
    assert [output["summaries"]["a"] for output in outputs] == ["3 steps, 2 beams"] * 2

    assert "Only a lead" in api_for(join("other", "researcher")).refusal("delete", own)
    assert "First remove" in api.refusal("delete", own)
    api("delete", f"{RUNS}{again['id']}/", status=204)
    assert Run.objects.get().pk == run["id"]


def test_uploaded_outputs_are_stored_only_once_their_faults_are_accepted(
    shop_version, api_for, lead, run_jobs
):
    api = api_for(lead, "shop")
    lines = api("get", "versions/1/order/train.jsonl").splitlines()
    rows = [{"id": json.loads(line)["id"], "pred": "A sleeve."} for line in lines[1:]]
    file = SimpleUploadedFile("led.json", json.dumps(rows).encode())
    upload = api.client.post(f"{api.root}outputs/", {"files": [file], "version": 1}).json()
    own = f"outputs/{upload['id']}/"
    assert "not been checked" in api.refusal("post", f"{own}store/")
    run_jobs()
    (system,) = api("get", own)["findings"]["systems"]
    assert (system["matched"], system["faults"][0]["fault"]) == (7, "missing")
    assert "Nothing was stored" in api.refusal("post", f"{own}store/")
    assert "1 name," in api.refusal("post", f"{own}store/", {"names": ["a", "b"]})
    api("post", f"{own}store/", {"names": ["LED"], "accept_faults": True}, status=202)
    run_jobs()
    assert api("get", "outputs/")["results"][0]["files"] == ["led.json"]
    api("delete", own, status=204)
    assert [(run["name"], run["splits"]) for run in api("get", RUNS)["results"]] == [
        ("LED", ["train"])
    ]


def test_compare_answers_by_polling_and_then_at_once(echo, api, run_jobs):
    first = api("get", "compare/systems/")[0]
    assert (first["title"], first["dials"]) == (str(echo), {"delta": 0.2, "gamma": 0.4})
    body = {"a": "a0", "b": "Hotel b2", "delta": 0.5}
    assert "a and b" in api.refusal("post", "compare/", {"a": "a0"})
    assert "delta" in api.refusal("post", "compare/", body | {"system": "lexrank-tfidf"})
    asked = api("post", "compare/", body, status=202)
    assert asked["answer"] is None
    run_jobs()
    answer = api.client.get(asked["url"]).json()["answer"]
    assert answer["summaries"]["a"].endswith("Delta 0.5.")
    assert answer["trained_on"] == ["Hotel a0"]
    assert api("post", "compare/", body, status=202)["answer"] == answer

    drawn = f"compare/{api('post', 'compare/', {'random': True}, status=202)['id']}/"
    api("delete", drawn, status=204)
    assert api("get", drawn)["state"] == "cancelled"
