"""Does another question ask what a seed asks? (CoQASum, step 3)"""

from django.utils.text import Truncator

from annotation.models import Item, Stage
from annotation.qa import enrichment, seeds
from annotation.task_types.base import Json, Results, TaskSpec
from annotation.task_types.voting import Voting
from modeling.keywords import content_words

ANSWERS_SHOWN = 2


class QuestionMatching(Voting):
    name = "question_matching"
    labels = [enrichment.SAME, enrichment.DIFFERENT]
    noun = "question"

    def build(self, stage: Stage, item: Item, earlier: Results) -> list[TaskSpec]:
        summaries = [text for result in earlier["summarize"] for text in result["summaries"]]
        rewritten = {result["document"]: result for result in earlier["rewrite"]}
        found = enrichment.candidates(item, list(rewritten)) if summaries else {}
        specs = []
        for seed, questions in found.items():
            payload: Json = seeds.product_heading(item) | {
                "question": rewritten[seed]["question"],
                "answer": rewritten[seed]["answer"],
                "summaries": summaries,
                "candidates": [
                    {
                        "id": str(answers[0].pk),
                        "text": answers[0].question,
                        "words": " ".join(content_words(answers[0].question)),
                        "answers": [Truncator(a.text).chars(200) for a in answers[:ANSWERS_SHOWN]],
                    }
                    for answers in questions
                ],
            }
            title = f"Like: {Truncator(payload['question']).chars(84)}"
            basis = [summaries, [candidate["id"] for candidate in payload["candidates"]]]
            specs.append(TaskSpec(str(seed), title, payload, basis))
        return specs

    def rows(self, payload: Json) -> list[Json]:
        return payload["candidates"]

    def outline(self, payload: Json) -> list[str]:
        return [*payload["summaries"], *(candidate["text"] for candidate in payload["candidates"])]

    def context(self, payload: Json) -> tuple[str, list[str]]:
        summaries = [f"Summary: {text}" for text in payload["summaries"]]
        return "Compared with", [f"Question: {payload['question']}", *summaries]
