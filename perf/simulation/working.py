"""A crowd at work on one stage. One loop plays them all, in the order that their paces give."""

import heapq
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from perf import crowd
from perf.simulation.lead import Lead
from perf.simulation.material import Json
from perf.simulation.people import TIME_SCALE, Habit, Person
from perf.simulation.screens import Screen

SECONDS_BETWEEN_LOOKS = 600
PATIENCE_SECONDS = 150  # of real time with no submit; a lease takes 60 to run out
TURNED_AWAY = ("stopped", "not_qualified")


@dataclass
class Seat:
    """One person's browser, and what has become of them."""

    person: Person
    browser: crowd.Worker | None = None
    submitted: int = 0
    fate: str = "completed"
    code: str = ""


class Shift:
    def __init__(self, lead: Lead, stage: str, screen: Screen, seats: list[Seat]) -> None:
        self.lead, self.stage, self.screen, self.seats = lead, stage, screen, seats
        self.practice = lead.practice(stage)
        self.is_over, self.last_submit = False, time.monotonic()

    def run(self) -> None:
        link = self.lead.recruit(self.stage, places=len(self.seats))
        for seat in self.seats:
            seat.browser = crowd.enter(self.lead.client.url, link, seat.person.name, seat.browser)
        turns = [*map(self._work, self.seats), self._watch()]
        queue = [(0.0, number) for number in range(len(turns))]
        while queue:
            now, number = heapq.heappop(queue)
            if (seconds := next(turns[number], None)) is not None:
                heapq.heappush(queue, (now + seconds, number))

    def _watch(self) -> Iterator[float]:
        while not self.lead.is_finished(self.stage):
            if (quiet := time.monotonic() - self.last_submit) > PATIENCE_SECONDS:
                raise RuntimeError(f"The stage {self.stage} is stuck with work left.")
            time.sleep(2 if quiet > 2 else 0)
            yield SECONDS_BETWEEN_LOOKS
        self.is_over = True

    def _work(self, seat: Seat) -> Iterator[float]:
        """Yield the seconds of simulated time that pass between a person's requests."""
        reply = self._send(seat, "POST", "claim/")
        while (task := reply["task"]) or not (self.is_over or _is_turned_away(reply)):
            if task is None:
                yield SECONDS_BETWEEN_LOOKS
                reply = self._send(seat, "POST", "claim/")
            elif reply["done"] == seat.person.stays_for:
                self._send(seat, "PUT", f"tasks/{task['id']}/draft/", answer={})
                seat.fate = "vanished"
                return
            else:
                handed, seconds = (
                    time.monotonic(),
                    seat.person.seconds(self.screen, task["payload"]),
                )
                yield seconds
                # The server believes no more time than its own clock has seen pass.
                time.sleep(max(handed + seconds / TIME_SCALE - time.monotonic(), 0))
                reply = self._submit(seat, task, seconds / TIME_SCALE)
        if _is_turned_away(reply):
            seat.fate = reply["idle"]["reason"]
            self.lead.await_jobs()
        assert seat.browser
        seat.code = crowd.finish(seat.browser)

    def _submit(self, seat: Seat, task: Json, seconds: float) -> Json:
        keys = (check["key"] for check in self.practice if check["payload"] == task["payload"])
        answer = seat.person.answer(self.screen, task["payload"], next(keys, None))
        effort = {"seconds": seconds, "pasted": int(seat.person.habit == Habit.PASTES)}
        seat.submitted, self.last_submit = seat.submitted + 1, time.monotonic()
        return self._send(seat, "POST", f"tasks/{task['id']}/submit/", answer=answer, **effort)

    def _send(self, seat: Seat, method: str, path: str, **body: Any) -> Json:
        assert seat.browser
        address = f"{self.lead.api}stages/{self.stage}/{path}"
        return seat.browser.call(method, address, json=body or None).json()


def _is_turned_away(reply: Json) -> bool:
    return reply["idle"]["reason"] in TURNED_AWAY
