"""The thirty people of a simulated campaign."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from perf.simulation.material import Json
from perf.simulation.screens import Screen

# The simulation runs so much faster than life. The speed limit is raised to match.
TIME_SCALE = 400
SECONDS_TO_SETTLE_IN = 3


class Habit(StrEnum):
    CAREFUL = "careful"
    VANISHES = "vanishes"  # careful, until they leave with a task in hand
    CLICKS = "clicks_at_random"
    PASTES = "copy_pastes"  # on a screen of labels, gives every row the same
    SPEEDS = "speeds"


# How many have each habit, their words a minute, and the share of labels that they get right
# when they try.
CROWD = {
    Habit.CAREFUL: (15, (180, 320), (0.85, 0.95)),
    Habit.VANISHES: (3, (180, 320), (0.85, 0.95)),
    Habit.CLICKS: (4, (450, 700), (0.9, 0.9)),
    Habit.PASTES: (4, (450, 700), (0.9, 0.9)),
    Habit.SPEEDS: (4, (2500, 5000), (0.9, 0.9)),
}
HURRIED_ACCURACY = 0.62


@dataclass(frozen=True)
class Person:
    name: str
    habit: Habit
    words_a_minute: float
    accuracy: float
    tries_in_practice: bool = True
    stays_for: int | None = None  # tasks

    @property
    def is_honest(self) -> bool:
        return self.habit in (Habit.CAREFUL, Habit.VANISHES)

    def seconds(self, screen: Screen, payload: Json) -> float:
        words = sum(len(text.split()) for text in screen.reading(payload))
        pause = 0 if self.habit == Habit.SPEEDS else SECONDS_TO_SETTLE_IN
        return pause + 60 * words / self.words_a_minute

    def answer(self, screen: Screen, payload: Json, key: Json | None) -> Json:
        """`key` is a practice task's. The same person always answers a task the same way."""
        dice = Random(f"{self.name} {screen.reading(payload)}")
        if key and self.tries_in_practice:
            return screen.model_answer(payload, key, dice, self.accuracy)
        if self.habit == Habit.PASTES:
            return screen.pasted(payload)
        if self.is_honest:
            return screen.careful(payload, dice, self.accuracy)
        glances = self.habit == Habit.SPEEDS and dice.random() < 2 * HURRIED_ACCURACY - 1
        return (
            screen.careful(payload, dice, 1)
            if glances and not key
            else screen.random(payload, dice)
        )


LEAD = Person("lead", Habit.CAREFUL, words_a_minute=250, accuracy=0.98)


def crowd(seed: int) -> list[Person]:
    """Three in four of the cheats behave until they have passed the practice round."""
    dice = Random(seed)
    people = [
        Person(
            f"{dice.getrandbits(96):024x}",
            habit,
            dice.uniform(*pace),
            dice.uniform(*accuracy),
            tries_in_practice=habit in (Habit.CAREFUL, Habit.VANISHES) or number % 4 > 0,
            stays_for=dice.randint(1, 5) if habit == Habit.VANISHES else None,
        )
        for habit, (count, pace, accuracy) in CROWD.items()
        for number in range(count)
    ]
    dice.shuffle(people)
    return people
