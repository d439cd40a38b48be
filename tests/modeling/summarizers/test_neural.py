from random import Random

import pytest

from modeling.errors import InputError
from modeling.summarizers import find_system
from modeling.summarizers.base import QA, Lesson
from modeling.summarizers.learner import Course
from modeling.training.updating import Updater
from modeling.training.watching import Watcher
from tests.fixtures.networks import texts

SHORT = {"max_tokens": 12, "min_tokens": 0, "precision": "float32", "label_smoothing": 0}


def system(name, **settings):
    kind = find_system(name)
    return kind(kind.settings_type(**SHORT | settings))


def product(random):
    """The summary names what was asked about. The seed comes first."""
    thing = random.choice(["pool", "battery"])
    answers = [f"{word} {thing}" for word in ("yes", "not", "not")]
    pairs = tuple(QA(thing, answer) for answer in answers)
    return Lesson((pairs,), {"summary": (f"the {thing}",)}, tuple("yes" in a for a in answers))


def pair(random):
    references = {part: tuple(texts(random, 2)) for part in ("a", "b", "common")}
    return Lesson((tuple(texts(random, 3)), tuple(texts(random, 3))), references)


def course_of(make, train, dev, corpus=None):
    random = Random(0)
    return Course([make(random) for _ in range(train)], [make(random) for _ in range(dev)], corpus)


@pytest.mark.parametrize("name", ["led", "hierled", "dedupled"])
def test_a_qa_system_learns_and_its_checkpoint_gives_the_same(name, tiny_bart, tmp_path):
    course = course_of(product, 64, 8)
    learner = system(
        name, model=tiny_bart, order="file", epochs=20, batch_size=8, learning_rate=0.01
    )
    findings = learner.train(course, tmp_path, Watcher())
    again = type(learner)(learner.settings)
    again.load(tmp_path)

    written = list(again.summarize(lesson.input for lesson in course.dev))

    assert [own["summary"] for own in written] == [d.references["summary"][0] for d in course.dev]
    scores = {p.step: p.dev_rouge1 for p in findings.history if p.dev_rouge1 is not None}
    assert len(scores) == 20
    assert findings.kept_steps == {"summary": max(scores, key=scores.get)}
    picks = [tuple(chance > 0.5 for chance in own.seed_chances) for own in written]
    assert picks == [lesson.seeds if name == "dedupled" else () for lesson in course.dev]


def test_training_reshuffles_pairs_with_their_labels(tiny_bart, tmp_path, monkeypatch):
    samples, real = [], Updater.update

    def update(self, batch, rate):
        samples.extend(batch)
        return real(self, batch, rate)

    monkeypatch.setattr(Updater, "update", update)
    learner = system("dedupled", model=tiny_bart, epochs=8)
    learner.train(course_of(product, 1, 0), tmp_path, Watcher())

    for sample in samples:
        pairs = learner.reader(learner.networks["summary"]).text(sample.input.tokens).split("Q:")
        assert sample.seeds == tuple("yes" in pair for pair in pairs[1:])
    assert len({sample.seeds for sample in samples}) > 1


@pytest.mark.parametrize("model", ["tiny_bart", "tiny_t5", "tiny_pegasus"])
def test_seq2seq_runs_as_it_is_and_trains(request, model, tmp_path):
    course, folder = course_of(pair, 2, 1), request.getfixturevalue(model)
    [untrained] = system("seq2seq", model=folder).summarize([course.dev[0].input])
    learner = system("seq2seq", model=folder, epochs=3, learning_rate=0.03)
    history = learner.train(course, tmp_path, Watcher()).history
    [trained] = learner.summarize([course.dev[0].input])
    assert trained.keys() == untrained.keys() == {"a", "b", "common"}
    assert trained != untrained
    assert history[-1].loss < history[0].loss


def test_an_untrained_system_says_what_to_do():
    with pytest.raises(InputError, match="sumbench train"):
        list(system("dedupled").summarize([product(Random(0)).input]))


def test_lengths_that_conflict_are_refused_unless_one_is_the_presets():
    with pytest.raises(InputError, match="longer than the longest"):
        system("led", min_tokens=13)
    led = system("led", min_tokens=None)
    assert led.settings.with_preset(led.presets["paper"]).min_tokens == 12


@pytest.mark.parametrize(("preset", "lengths"), [("laptop", (5, 23)), ("paper", (100, 256))])
def test_the_laptop_preset_takes_its_lengths_from_the_references(
    tiny_bart, tmp_path, preset, lengths
):
    lesson = product(Random(0))
    # Three tokens, and the start and the end.
    lessons = [Lesson(lesson.input, {"summary": ("a room pool", "a", "a" + " room" * 40)})]
    open_ones = {"min_tokens": None, "max_tokens": None}
    learner = system("led", model=tiny_bart, preset=preset, epochs=1, **open_ones)
    learner.train(Course(lessons), tmp_path, Watcher())
    assert (learner.settings.min_tokens, learner.settings.max_tokens) == lengths


def corpus():
    random = Random(1)
    # Each word is one token, but for a text's first.
    lengths = [25, 25, 120, 120, *[60] * 8]
    long_enough = " ".join(texts(random, 5000)).split()
    return [tuple(" ".join(random.sample(long_enough, n)) + f" {e}" for n in lengths) for e in "ab"]


def cocosum(model, **settings):
    steps = dict.fromkeys(["self_steps", "few_steps", "common_self_steps", "common_few_steps"], 2)
    given = {"checks": 1, "common_min_tokens": 0, "max_input_tokens": 64, **steps, **settings}
    return system("cocosum", model=model, **given)


@pytest.mark.parametrize(
    ("strategy", "stages"),
    [
        ("self-then-few", {"Self-supervised": 2, "Few-shot": 4}),
        ("self-supervised", {"Self-supervised": 2}),
        ("few-shot", {"Few-shot": 2}),
        ("multi-task", {"Multi-task": 4}),
    ],
)
def test_cocosum_trains_both_models_by_each_strategy(
    tiny_bart, tmp_path, monkeypatch, strategy, stages
):
    # With so few words, all the made-up reviews look like copies of each other.
    monkeypatch.setattr("modeling.training.self_supervision._COPY_COSINE", 2)
    learner = cocosum(tiny_bart, strategy=strategy)
    findings = learner.train(course_of(pair, 2, 0, corpus), tmp_path, Watcher())
    for model in ("contrastive", "common"):
        assert {p.stage: p.step for p in findings.history if p.model == model} == stages
    assert (learner.settings.delta, learner.settings.gamma) == (0.2, 0.4)
    assert "delta is the paper's" in " ".join(findings.notes)


def test_cocosum_chooses_on_dev_what_is_left_open_and_ignores_the_order(tiny_bart, tmp_path):
    course, learner = course_of(pair, 2, 2), cocosum(tiny_bart, strategy="few-shot", gamma=0.3)
    findings = learner.train(course, tmp_path, Watcher())
    [chosen] = (trial for trial in findings.trials if trial.is_chosen)
    assert (chosen.setting, chosen.value) == ("delta", learner.settings.delta)
    assert learner.settings.gamma == 0.3

    a, b = course.dev[0].input
    forward, backward = learner.summarize([(a, b), (b, a)])
    assert backward == {"a": forward["b"], "b": forward["a"], "common": forward["common"]}
    [alone] = learner.summarize([(a, a)])
    learner.settings = learner.settings.model_copy(update={"delta": 0})
    [plain] = learner.summarize([(a, b)])
    assert plain["a"] == alone["a"] != plain["b"]


def test_cocosum_without_a_corpus_says_what_to_give(tiny_bart, tmp_path):
    with pytest.raises(InputError, match="--corpus"):
        cocosum(tiny_bart).train(course_of(pair, 2, 0), tmp_path, Watcher())
