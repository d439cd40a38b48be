"""The neural networks that metrics run. Import this only to score, since it imports torch."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

from modeling import hub  # First, since it configures the hub's client.

# isort: split
import torch
from transformers import AutoModel, AutoModelForSequenceClassification

from modeling.errors import InputError
from modeling.networks.hardware import has_bfloat16
from modeling.networks.inputs import batches

_TOKENS_A_BATCH = {"cpu": 1024, "cuda": 16384}


def embed_tokens(
    texts: Sequence[str], model: str, layer: int, *, exact: bool = False
) -> Iterator[tuple[int, torch.Tensor]]:
    """Yield each text's position and its unit-length (tokens, width) vectors, in any order."""
    for positions, lengths, output in _network(AutoModel, model, layer, exact).run(texts):
        vectors = torch.nn.functional.normalize(output.last_hidden_state.float(), dim=-1)
        for position, length, padded in zip(positions, lengths, vectors, strict=True):
            yield position, padded[:length]


def entailment(pairs: Sequence[tuple[str, str]], model: str) -> Iterator[tuple[int, float]]:
    """Yield each (premise, hypothesis) pair's position and probability, in any order."""
    network = _network(AutoModelForSequenceClassification, model, None, False)
    labels = {name.lower(): int(n) for n, name in network.model.config.id2label.items()}
    if "entailment" not in labels:
        raise InputError(f"{model} is not an NLI model: its labels are {', '.join(labels)}.")
    for positions, _, output in network.run(pairs):
        probabilities = output.logits.float().softmax(dim=-1)[:, labels["entailment"]]
        yield from zip(positions, probabilities.tolist(), strict=True)


class _Network:
    def __init__(self, tokenizer: Any, model: Any, *, exact: bool) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.in_bfloat16 = not exact and has_bfloat16(self.device)
        self.tokenizer = tokenizer
        self.longest = min(tokenizer.model_max_length, model.config.max_position_embeddings)
        self.model = model.to(self.device).eval()
        # Only the products are in bfloat16. Sums and norms in it would move scores by far more.
        for module in self.model.modules():
            if self.in_bfloat16 and isinstance(module, torch.nn.Linear):
                module.bfloat16()

    def run(
        self, inputs: Sequence[str] | Sequence[tuple[str, str]]
    ) -> Iterator[tuple[list[int], list[int], Any]]:
        """Yield each batch's positions among the inputs, their lengths, and the model's output."""
        if not inputs:
            return
        encoded = self.tokenizer(list(inputs), truncation=True, max_length=self.longest)
        lengths = [len(ids) for ids in encoded["input_ids"]]
        for positions in batches(lengths, _TOKENS_A_BATCH[self.device]):
            chosen = {name: [rows[n] for n in positions] for name, rows in encoded.items()}
            batch = self.tokenizer.pad(chosen, padding_side="right", return_tensors="pt")
            precision = torch.autocast(self.device, torch.bfloat16, enabled=self.in_bfloat16)
            with torch.inference_mode(), precision:
                output = self.model(**batch.to(self.device))
            yield positions, [lengths[n] for n in positions], output


@lru_cache(maxsize=2)
def _network(kind: Any, model: str, layers: int | None, exact: bool) -> _Network:
    options: dict[str, Any] = {} if layers is None else {"num_hidden_layers": layers}
    tokenizer, loaded = hub.load(partial(hub.read, kind, **options), model, role="metric's model")
    return _Network(tokenizer, loaded, exact=exact)
