from dataclasses import replace
from pathlib import Path

import pytest

from modeling.errors import InputError
from modeling.metrics import bertscore, files
from modeling.metrics.base import human_bound, mean
from modeling.metrics.bertscore import COCOSUM, COQASUM
from modeling.metrics.comparisons import AgainstReferences, BetweenPairs, WithinPair
from modeling.metrics.registry import METRICS
from tests.modeling.metrics.scoring import by_key, product, scored
from tests.modeling.pairs import pair, source

TEXTS = ["The pool is warm.", "Thin walls, and a very noisy street below.", "Good bar", "pool"]


@pytest.fixture(scope="module")
def tiny(tiny_encoder, tmp_path_factory):
    """CoCoSum's preset, at layer 2 of an untrained three-layer DeBERTa."""
    import torch
    from transformers import AutoTokenizer, DebertaConfig, DebertaForSequenceClassification

    folder = tmp_path_factory.mktemp("deberta")
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    config = DebertaConfig(
        vocab_size=len(tokenizer),
        num_hidden_layers=3,
        relative_attention=True,
        pos_att_type=["c2p", "p2c"],
        initializer_range=0.3,
        **shape,
    )
    DebertaForSequenceClassification(config).save_pretrained(folder)
    return replace(COCOSUM, model=str(folder), layer=2)


def figures(likeness, cases):
    return [value for (value,) in likeness.compare(cases)]


def by_the_definition(folder, layer, candidate, reference):
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    x, y = (
        model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)
        .hidden_states[layer][0]
        .detach()
        for text in (candidate, reference)
    )
    precision, recall = (
        mean(max(float(torch.cosine_similarity(u, v, dim=0)) for v in other) for u in own[1:-1])
        for own, other in ((x, y), (y, x))
    )
    return 2 / (1 / precision + 1 / recall)


def test_the_papers_figures_for_dedupled_and_lexrank(shared):
    one, other = (
        files.read([shared / f"coqasum/outputs/{n}.json"]) for n in ("dedupled", "lexrank")
    )
    found = METRICS["bertscore"].score(one.examples, [one.summaries, other.summaries])
    assert [mean(*scores.values()) for scores in found] == pytest.approx([88.96, 83.76], abs=0.02)


def test_a_rescaled_score_at_an_inner_layer_is_that_of_the_definition(tiny):
    plain = [by_the_definition(tiny.model, 2, TEXTS[0], other) for other in TEXTS[1:]]
    expected = [100 * (f1 - 0.5150192) / (1 - 0.5150192) for f1 in plain]
    cases = [(TEXTS[0], [other]) for other in TEXTS[1:]] + [(TEXTS[0], TEXTS[1:])]
    assert figures(tiny, cases) == pytest.approx([*expected, max(expected)], abs=1e-3)


def test_blank_identical_and_overlong_texts(tiny):
    cases = [(" ", ["pool"]), ("\u200b", ["pool"]), ("pool", ["pool"]), ("a " * 9000, ["a " * 510])]
    assert figures(replace(tiny, baseline=0), cases) == pytest.approx([0, 0, 100, 100], abs=1e-3)


def test_each_text_is_embedded_once_however_many_systems_share_it(tiny):
    examples, reports = [product(*TEXTS[:2])], []
    systems = [[{"summary": text}] for text in ("Good bar", "Good bar", "pool")]
    AgainstReferences(tiny).score(examples, systems, lambda *report: reports.append(report[:2]))
    assert reports[-1] == (4, 4)


def test_scores_are_the_same_when_memory_holds_only_a_few_texts(tiny, monkeypatch):
    cases = [(one, [other]) for one in TEXTS for other in TEXTS]
    expected = figures(tiny, cases)
    monkeypatch.setattr(bertscore, "_CHARACTERS_HELD", 20)
    assert figures(tiny, cases) == pytest.approx(expected, abs=1e-3)


def test_intra_and_inter_scores_and_the_human_bound(tiny):
    examples = [pair(source(f"a{n}"), source(f"b{n}"), common=TEXTS[:2]) for n in range(2)]
    outputs = [{"a": TEXTS[0], "b": TEXTS[1], "common": text} for text in TEXTS[:2]]
    expected = [pytest.approx(figures(tiny, [(TEXTS[0], [TEXTS[1]])]) * 2, abs=1e-3)]
    assert [*scored(WithinPair(tiny), examples, outputs).values()] == expected
    assert [*scored(BetweenPairs(tiny), examples, outputs).values()] == expected
    assert [*by_key(human_bound(AgainstReferences(tiny), examples)).values()] == expected


def test_the_signature_names_model_layer_and_baseline():
    assert AgainstReferences(COCOSUM).signature() == (
        "bertscore|f1|model:microsoft/deberta-xlarge-mnli|layer:40|space:no|idf:no"
        "|baseline:0.515019|references:best"
    )


def test_a_model_that_is_absent_or_incomplete_is_named(tiny, tmp_path):
    with pytest.raises(InputError, match=f"Cannot load the metric's model '{tmp_path}'"):
        figures(replace(COQASUM, model=str(tmp_path)), [("pool", ["bar"])])
    with pytest.raises(InputError, match=r"no weights for encoder\.layer\.3"):
        figures(replace(tiny, layer=4), [("pool", ["bar"])])
    for name in ("config.json", "model.safetensors"):
        (tmp_path / name).symlink_to(Path(tiny.model, name))
    with pytest.raises(InputError, match="no vocabulary"):
        figures(replace(tiny, model=str(tmp_path)), [("pool", ["bar"])])
