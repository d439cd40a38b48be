import pytest

from annotation import projects
from annotation.corpus import removal
from annotation.corpus.importing import import_files
from annotation.models import Document, Entity, Import
from modeling.errors import InputError
from tests.modeling.formats.samples import pair


def test_undoing_an_import_keeps_the_others(bring):
    bring({"a.csv": b"entity,text\na,First."})
    wrong = bring({"b.csv": b"entity,text\na,First.\na,Wrong.\nb,Wrong."})
    bring({"c.csv": b"entity,text\nc,Last."})
    assert removal.undo(wrong) == 2
    assert sorted(Document.objects.values_list("text", flat=True)) == ["First.", "Last."]
    assert sorted(Entity.objects.values_list("key", flat=True)) == ["a", "c"]


def test_only_reviews_that_no_pair_uses_can_be_deleted(bring, project):
    used = bring({"dev.json": [pair()]})
    spare = bring({"a.csv": b"entity,text\nA,Spare."})
    for delete in (lambda: removal.undo(used), lambda: removal.clear(project)):
        with pytest.raises(InputError, match="the pair A vs B uses them"):
            delete()
    assert removal.undo(spare) == 1
    assert Document.objects.count() == 4


def test_clearing_a_corpus_leaves_other_projects_alone(bring, project, lead, tmp_path):
    bring({"a.csv": b"entity,text\na,Fine.\nb,"})
    other = projects.create(name="Other", slug="other", workflow="comparative", lead=lead.user)
    import_files(other, [tmp_path / "a.csv"])
    assert removal.clear(project) == 1
    assert Document.objects.get().entity.project == Import.objects.get().project == other
