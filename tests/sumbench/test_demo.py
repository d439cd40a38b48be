from annotation.accounts import links
from annotation.engine import outlook
from annotation.models import Project, Seed, Sentence
from sumbench.demo import ensure_demo, hotel_texts, products


def test_the_demo_has_work_at_each_stage_and_a_finished_version(db):
    for _ in range(2):
        ensure_demo(links.owner())
    project = Project.objects.get(workflow="comparative")
    visitor = project.members.get(user=links.owner())
    assert [outlook.tasks_left(visitor, stage) for stage in project.stages.all()] == [6, 1]
    version = project.versions.get()
    assert version.sizes == {"train": 1, "dev": 1, "test": 1}
    assert version.runs.get().outputs.count() == 3

    written = {text: o.aspect for pair in hotel_texts.load() for text, o in pair.opinions.items()}
    assert dict(Sentence.objects.values_list("text", "aspect__name")) == written
    # Every model-written piece found its box, so none is silently missing from a reference.
    for pair, item in zip(hotel_texts.load()[:3], project.items.order_by("pk"), strict=False):
        for index, writer in enumerate(pair.writers):
            for part, pieces in writer.items():
                assert item.references[part][index] == " ".join(pieces.values())


def test_the_qa_demo_has_work_at_each_stage_and_a_finished_version(db):
    ensure_demo(links.owner())
    project = Project.objects.get(workflow="qa")
    visitor = project.members.get(user=links.owner())
    assert [outlook.tasks_left(visitor, stage) for stage in project.stages.all()] == [3, 1, 2]
    assert project.versions.get().runs.get().outputs.count() == 3
    rewritten = {seed["answers"][0] for product in products.load() for seed in product["seeds"]}
    assert set(Seed.objects.values_list("document__text", flat=True)) == rewritten
