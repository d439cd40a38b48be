"""What came of a simulated campaign, read back from its raw labels and its lists of people."""

import json
from collections import Counter
from statistics import mean

from perf.simulation.lead import Lead
from perf.simulation.material import Json
from perf.simulation.screens import Screen, Votes
from perf.simulation.working import TURNED_AWAY, Seat

RULES = {"hidden checks": "hidden_checks", "faster": "speed", "poor": "poor_rewrites"}


def of(lead: Lead, screens: dict[str, Screen], seats: list[Seat]) -> Json:
    links = lead.listed("crowd/links/")
    visits = (visit for link in links for visit in lead.listed(f"crowd/links/{link['id']}/visits/"))
    pseudonyms = {visit["platform_id"]: visit["pseudonym"] for visit in visits}
    by_pseudonym = {pseudonyms[seat.person.name]: seat for seat in seats}
    lines = lead.client.call("GET", f"{lead.api}responses.jsonl").content.splitlines()
    tasks = [task for task in map(json.loads, lines) if task["state"] != "retired"]
    overlaps = {key: lead.send("GET", f"stages/{key}/settings/")["overlap"] for key in screens}
    authors = [r["annotator"] for task in tasks for r in _counted(task)]
    counted = [by_pseudonym[author] for author in authors if author in by_pseudonym]
    return {
        "items": dict(Counter(item["state"] for item in lead.listed("items/"))),
        "tasks": len(tasks),
        "tasks_off_their_overlap": sum(len(_counted(t)) != overlaps[t["stage"]] for t in tasks),
        "submits": sum(seat.submitted for seat in seats),
        "counted": len(counted),
        "counted_from_cheats": sum(not seat.person.is_honest for seat in counted),
        "counted_from_the_stopped": sum(seat.fate == "stopped" for seat in counted),
        "honest_turned_away": sum(s.person.is_honest and s.fate in TURNED_AWAY for s in seats),
        "cheats_not_turned_away": sum(
            not s.person.is_honest and s.fate not in TURNED_AWAY for s in seats
        ),
        "fates": _fates(lead, by_pseudonym),
        "codes": dict(Counter(seat.code for seat in seats if seat.code)),
        "accuracy": {
            stage: mean(right)
            for stage, screen in screens.items()
            if (
                right := [
                    ok
                    for t in tasks
                    if t["stage"] == stage
                    for ok in _right(t, screen, by_pseudonym)
                ]
            )
        },
    }


def _counted(task: Json) -> list[Json]:
    return [response for response in task["responses"] if response["counted"]]


def _right(task: Json, screen: Screen, seats: dict[str, Seat]) -> list[bool]:
    """A label is right if it is the truth, and a text that is used if it was written with care."""
    result = task["result"]
    if isinstance(screen, Votes):
        return [
            result["labels"][row] == true for row, true in screen.truth(task["payload"]).items()
        ]
    chosen = [rewrite["author"] for rewrite in result.get("rewrites", []) if rewrite["is_selected"]]
    authors = chosen or [response["annotator"] for response in _counted(task)]
    return [author not in seats or seats[author].person.is_honest for author in authors]


def _fates(lead: Lead, seats: dict[str, Seat]) -> dict[str, dict[str, int]]:
    reasons = {member["pseudonym"]: member["stop_reason"] for member in lead.listed("members/")}
    fates: dict[str, Counter[str]] = {}
    for pseudonym, seat in seats.items():
        rule = next((f"_by_{RULES[words]}" for words in RULES if words in reasons[pseudonym]), "")
        fates.setdefault(seat.person.habit, Counter())[seat.fate + rule] += 1
    return {habit: dict(found) for habit, found in sorted(fates.items())}


def weighed_accuracy(
    lead: Lead, stage: str, screens: dict[str, Screen], seats: list[Seat]
) -> float:
    """Switch a stage to Dawid-Skene, and return how many of its labels are then right."""
    lead.send("POST", f"stages/{stage}/voters/fit/")
    lead.await_jobs()
    lead.send("POST", f"stages/{stage}/voters/switch/", weighs_voters=True)
    lead.await_jobs()
    return of(lead, screens, seats)["accuracy"][stage]
