"""Which of these summaries is best, and which worst? (Louviere et al.'s Best-Worst Scaling)"""

from typing import Any

from annotation.task_types.base import Json
from benchmark.studies.design import Method
from benchmark.task_types.questionnaire import Questionnaire
from modeling.errors import InputError

NAMES = "12345"  # the keys that choose them; letters are the desk's own shortcuts


class BestWorst(Questionnaire):
    name = Method.BEST_WORST.value

    @staticmethod
    def screen(texts: list[str], criteria: dict[str, str]) -> Json:
        ends = ["best", "worst"] if len(texts) > 2 else ["best"]
        return {
            "summaries": [{"name": NAMES[i], "text": text} for i, text in enumerate(texts)],
            "choices": [[name, name] for name in NAMES[: len(texts)]],
            "criteria": list(criteria),
            "rows": [
                {
                    "id": f"{end}-{number}",
                    "text": f"{name}: {end if len(texts) > 2 else 'better'}",
                    "help": question * (end == "best"),
                }
                for number, (name, question) in enumerate(criteria.items())
                for end in ends
            ],
        }

    def verdicts(self, payload: Json, labels: dict[str, str]) -> list[list[Any]]:
        found = []
        for number, criterion in enumerate(payload["criteria"]):
            best = NAMES.index(labels[f"best-{number}"])
            worst = NAMES.index(labels.get(f"worst-{number}", "21"[best % 2]))
            if best == worst:
                raise InputError(f"{criterion}: one summary cannot be both the best and the worst.")
            found.append([criterion, best, worst])
        return found
