"""From a new project to started items, in both workflows. The reviews are model-written."""

from functools import partial

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotation.qa import preparing
from tests.fixtures.api import Api
from tests.fixtures.qa_work import KETTLE, SPARE, about_lids, add_product

ROWS = [f"{key},Phone {key},The battery drains. The screen shines at {key}." for key in "abcdef"]
RULES = {"reviews": 1, "min_words": 1}


def table(*lines):
    return SimpleUploadedFile("table.csv", "\n".join(lines).encode())


def import_phones(api, run_jobs):
    upload = api("post", "imports/", None, 201, files=table("product_id,name,text", *ROWS))
    api("post", f"imports/{upload['id']}/start/", None, 202)
    run_jobs()


def test_only_a_lead_makes_a_project(lead_api, annotator):
    body = {"name": "Hotels", "workflow": "qa"}
    Api(annotator.user)("post", "/api/projects/", body, 403)
    made = lead_api("post", "/api/projects/", body, 201)
    assert (made["slug"], made["role"]) == ("hotels-2", "lead")
    stages = lead_api("get", "/api/projects/hotels-2/stages/")
    assert [stage["may_work"] for stage in stages] == [True, False, True]


def test_an_upload_is_corrected_imported_and_taken_back(lead_api, run_jobs):
    api = lead_api
    upload = api("post", "imports/", None, 201, files=table("product_id,x,y", *ROWS, "g,G,"))
    path, (layout,) = f"imports/{upload['id']}/", upload["layouts"]
    assert layout["missing"] == ["text"]
    assert "Choose the text" in api.refusal("post", path + "start/")

    def mapping(**columns):
        return {"layouts": [{"key": layout["key"], "mapping": columns}]}

    assert "no column 'z'" in api.refusal("patch", path, mapping(text=["z"]))
    assert "no field 'txt'" in api.refusal("patch", path, mapping(txt=["y"]))
    api("patch", path, mapping(text=["y"]))
    shown = api("patch", path, mapping(name=["x"]))["layouts"][0]["shown"][0]
    assert (shown["name"], shown["text"][:11]) == ("Phone a", "The battery")

    job = api("post", path + "start/", None, 202)
    run_jobs()
    assert api("get", job["url"])["result"] == {"entities": 6, "documents": 6, "skipped": 1}
    (reason,) = api("get", path)["reasons"]
    assert len(api("get", path + "skipped/", {"reason": reason["reason"]})["results"]) == 1
    (entity,) = api("get", "entities/?search=phone+c")["results"]
    (document,) = api("get", f"entities/{entity['id']}/documents/")["results"]
    assert (entity["documents"], document["text"][-5:]) == (1, "at c.")
    assert api("delete", path) == {"deleted": 6}
    assert api("get", "corpus/")["entities"] == 0


def test_pairs_are_chosen_started_removed_and_restored(lead_api, gadget_aspects, run_jobs):
    api = lead_api
    import_phones(api, run_jobs)
    assert api("get", "pairs/supply/", RULES)["pairs"] == 3
    assert "fewest words" in api.refusal("post", "pairs/propose/", {"min_words": 200})
    (item,) = api("post", "pairs/", RULES | {"a": "a", "b": "phone b"}, 201)["items"]
    sent = api("post", "pairs/upload/", RULES, 201, file=table("a,b", "a,b", "c,d"))
    assert (sent["added"], sent["known"]) == (1, 1)
    assert len(api("post", "pairs/propose/", RULES, 201)["items"]) == 1
    assert "no aspect yet" in api.refusal("get", "pairs/workload/")
    run_jobs()
    assert api("get", "pairs/workload/")[1] == {"stage": "write", "tasks": 3, "responses": 9}

    api("post", "items/start/", None, 202)
    run_jobs()
    assert "nothing to start" in api.refusal("post", "items/start/")
    path = f"items/{item['id']}/"
    assert {task["stage"] for task in api("get", path + "tasks/")} == {"label"}
    assert api("delete", path) == {"can_be_restored": True}
    assert len(api("get", "items/?state=active")["results"]) == 2
    assert api("post", path + "restore/")["stage"] == "label"
    assert "uses them" in api.refusal("delete", "corpus/")


def test_aspects_are_defined_taught_and_retrained(lead_api, gadget_aspects, run_jobs):
    api = lead_api
    import_phones(api, run_jobs)
    api("post", "pairs/propose/", RULES, 201)
    price = api("post", "aspects/", {"name": "price", "description": "cost"}, 201)["id"]
    assert api("patch", f"aspects/{price}/", {"name": "value"})["description"] == "cost"
    assert api("post", f"aspects/{price}/shift/", {"places": -5})[0]["name"] == "value"
    run_jobs()

    first = api("get", "sentences/?view=unsure&q=battery&limit=4")
    found = [row["id"] for row in first["results"] + api("get", first["next"])["results"]]
    assert len(set(found)) == 6
    api("post", "sentences/moves/", {"sentences": found, "to": price}, 204)
    assert api("get", "sentences/counts/?q=battery")[0]["share"] == 1
    labelled = table("sentence,aspect", "It is dear.,value", "It is red.,")
    file = f"label-files/{api('post', 'label-files/', None, 201, file=labelled)['id']}/"
    assert "line 3" in api("get", file + "skipped/")["results"][0]["place"]
    assert api("get", "classifier/")["is_stale"]
    api("delete", file, status=204)
    api("delete", "sentences/moves/", status=204)
    assert (api("get", "classifier/")["moves"], api("get", "label-files/")["results"]) == (0, [])
    assert api("delete", f"aspects/{price}/")["job"]["is_active"]
    assert api("post", "classifier/", {"encoder": ""}, 202)["kind"] == "annotation.aspects.retrain"
    assert len(api("put", "aspects/", {"aspects": "one: first\ntwo"})["aspects"]) == 2
    assert len(api("post", "aspects/restore/")["aspects"]) == 6


def test_seeds_are_chosen_and_swapped(qa, run_jobs, monkeypatch):
    monkeypatch.setattr(preparing, "prepare", partial(preparing.prepare, find_similar=about_lids))
    api, rules = Api(qa.lead.user, "shop"), {"seeds": 2, "min_seeds": 2}
    add_product(qa.project, "kettle", KETTLE | SPARE)
    lamp = add_product(qa.project, "lamp", SPARE)
    api("post", "products/choose/", rules, 202)
    assert "being chosen already" in api.refusal("post", "products/choose/", rules)
    run_jobs()
    assert api("get", "products/survey/")["rules"]["drop_first_person"] is True
    assert api("get", "products/too-few/")["results"] == [{"entity": lamp.pk, "questions": 1}]
    assert api("get", "products/workload/")[0]["tasks"] == 2

    seeds = api("get", f"items/{qa.project.items.get().pk}/seeds/")
    seed = f"seeds/{seeds[0]['id']}/"
    other = api("get", seed + "substitutes/")["results"][0]
    assert api("post", seed + "swap/", {"document": other["id"]})["document"] == other
    api("delete", "items/drafts/", status=204)
    assert api("get", "items/")["results"] == []


def test_people_are_invited_promoted_and_removed(lead_api, lead, annotator, client_for):
    link = lead_api("post", "invites/", None, 201)["link"]
    assert Client().get(link).status_code == 200
    lead_api("delete", f"invites/{lead.project.invites.get().pk}/", status=204)
    assert Client().get(link).status_code == 410

    reset = client_for(lead).post(f"/api/projects/hotels/members/{annotator.pk}/password-link/")
    assert "Set a password" in Client().get(reset.json()["link"]).text
    path = f"members/{annotator.pk}/membership/"
    lead_api("patch", path, {"is_writer": True, "role": "researcher"})
    lead_api("patch", path, {"is_active": False})
    annotator.refresh_from_db()
    assert (annotator.role, annotator.is_writer, annotator.is_active) == ("researcher", True, False)
    own = f"members/{lead.pk}/membership/"
    assert "needs a lead" in lead_api.refusal("patch", own, {"role": "annotator"})


def test_the_raw_labels_are_those_of_the_page(lead_api, lead, new_pair, client_for):
    new_pair()
    sent = b"".join(lead_api.client.get("/api/projects/hotels/responses.jsonl"))
    assert sent.count(b"\n") == 2
    assert sent == b"".join(client_for(lead).get("/projects/hotels/responses.jsonl"))
