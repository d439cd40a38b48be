"""The simulated campaign, on less data. Its leases take a real minute to run out."""

from concurrent.futures import ThreadPoolExecutor

from perf import campaign
from perf.simulation.material import Hotels, Products


def test_cheats_are_stopped_and_their_work_is_redone(shared):
    material = [Hotels.load(shared, 8), Products.load(shared, 25)]
    with campaign.seeded_site(0) as site, ThreadPoolExecutor() as pool:
        token = site.command("token")["token"]
        runs = [pool.submit(campaign.run, site, token, m, 0, checks=15) for m in material]
        comparative, qa = (run.result() for run in runs)
    for found in (comparative, qa):
        assert list(found["items"]) == ["done"]
        assert found["tasks_off_their_overlap"] == 0
        assert found["honest_turned_away"] == found["cheats_not_turned_away"] == 0
        assert found["counted_from_cheats"] == 0
        assert found["fates"]["vanishes"] == {"vanished": 3}
        assert found["codes"] == {"COMPLETE": 15, "SCREENED": 12}
        assert any(fate.startswith("stopped") for fate in found["fates"]["clicks_at_random"])
    assert comparative["accuracy"]["label"] > 0.95
