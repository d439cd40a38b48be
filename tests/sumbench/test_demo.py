from annotation.accounts import links
from annotation.engine import outlook
from annotation.models import Sentence
from sumbench.demo import ensure_demo, sample


def test_the_demo_has_work_at_each_stage_and_a_finished_version(db):
    project = ensure_demo(links.owner())
    assert ensure_demo(links.owner()) == project
    visitor = project.members.get(user=links.owner())
    assert [outlook.tasks_left(visitor, stage) for stage in project.stages.all()] == [6, 1]
    version = project.versions.get()
    assert version.sizes == {"train": 1, "dev": 1, "test": 1}
    assert version.runs.get().outputs.count() == 3

    written = {text: o.aspect for pair in sample.load() for text, o in pair.opinions.items()}
    assert dict(Sentence.objects.values_list("text", "aspect__name")) == written
    # Every model-written piece found its box, so none is silently missing from a reference.
    for pair, item in zip(sample.load()[:3], project.items.order_by("pk"), strict=False):
        for index, writer in enumerate(pair.writers):
            for part, pieces in writer.items():
                assert item.references[part][index] == " ".join(pieces.values())
