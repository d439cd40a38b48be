from typing import Any, Literal

from modeling.summarizers.neural_settings import NeuralSettings, decoding, training
from modeling.summarizers.settings import setting

# Used where there is no dev split to choose on.
PUBLISHED_WEIGHTS = {"delta": 0.2, "gamma": 0.4}

PRESETS: dict[str, dict[str, Any]] = {
    "laptop": {
        **{"self_examples": 180, "self_steps": 90, "few_steps": 120},
        **{"common_self_examples": 60, "common_self_steps": 30, "common_few_steps": 60},
        **{"batch_size": 2, "learning_rate": 5e-5, "label_smoothing": 0.1, "checks": 3},
        **{"min_tokens": 100, "common_min_tokens": 20, "max_tokens": 160, "length_penalty": 1.0},
        "passage_start": "<unk>",
    },
    # Tables 9 and 10.
    "paper": {
        **{"self_examples": 50_000, "self_steps": 50_000, "few_steps": 1000},
        **{"common_self_examples": 5000, "common_self_steps": 5000, "common_few_steps": 1000},
        **{"batch_size": 8, "learning_rate": 1e-5, "label_smoothing": 0.1, "checks": 10},
        **{"min_tokens": 20, "common_min_tokens": 20, "max_tokens": 128, "length_penalty": 1.0},
        "passage_start": "<s>",
    },
}


def _count(title: str, description: str) -> Any:
    return training(None, title, description, within=(1, 10**6))


class CoCoSumSettings(NeuralSettings):
    strategy: Literal["self-then-few", "few-shot", "self-supervised", "multi-task"] = setting(
        "self-then-few",
        "Strategy",
        "few-shot learns from references alone, and self-supervised from the corpus alone. "
        "The other two learn from both, in turn or mixed.",
        trains=True,
    )
    delta: float | None = setting(
        None,
        "Delta",
        "How hard a contrastive summary avoids what the other entity would say. "
        "Unless it is given, training chooses it on dev.",
        within=(0, 5),
    )
    gamma: float | None = setting(
        None,
        "Gamma",
        "How much the common summary takes from each entity's own. "
        "Unless it is given, training chooses it on dev.",
        within=(0, 5),
    )
    self_examples: int | None = _count("Self-supervised examples", "For the contrastive model.")
    self_steps: int | None = _count("Self-supervised steps", "For the contrastive model.")
    few_steps: int | None = _count("Few-shot steps", "For the contrastive model.")
    common_self_examples: int | None = _count("Common self-supervised examples", "At most.")
    common_self_steps: int | None = _count("Common self-supervised steps", "For the common model.")
    common_few_steps: int | None = _count("Common few-shot steps", "For the common model.")
    checks: int | None = training(
        None, "Checks on dev", "In each stage. The best one's weights are kept.", within=(1, 100)
    )
    tuning_metric: Literal["rouge1", "bertscore"] = training(
        "rouge1", "Metric for delta and gamma", "bertscore downloads roberta-large."
    )
    top_p: float = decoding(
        0.9, "Top-p", "The share of probability that a nucleus holds.", within=(0.01, 1)
    )
    contrastive_rule: Literal["product", "against-common", "mixture"] = decoding(
        "product", "Contrastive rule", "product is equation 1. The others are from table 7."
    )
    common_rule: Literal["mixture", "product"] = decoding(
        "mixture", "Common rule", "mixture is equation 2. product is from table 7."
    )
