import pytest
import requests

from perf import crowd


@pytest.mark.parametrize("platform", ["prolific", "plain"])
def test_a_script_enters_works_and_finishes(live_server, new_link, lead, client_for, platform):
    made = new_link(platform, places=1, tasks_each=1)
    link = client_for(lead).get(f"/api/projects/hotels/crowd/links/{made.pk}/").json()
    assert crowd.finish(crowd.enter(live_server.url, link, "p1")) == ""
    worker, api = crowd.enter(live_server.url, link, "p2"), "/api/projects/hotels/stages/label/"
    task = worker.call("POST", f"{api}claim/").json()["task"]
    answer = {"labels": {row["id"]: "common" for row in task["payload"]["sentences"]}}
    worker.call("POST", f"{api}tasks/{task['id']}/submit/", json={"answer": answer})
    assert crowd.finish(worker) == link["completion_code"]
    with pytest.raises(requests.HTTPError, match="409"):
        crowd.enter(live_server.url, link, "p3")
