import pytest

from annotation.aspects import definitions, labels
from annotation.aspects.changes import training_of
from annotation.models import Item
from modeling.aspects.definitions import Definition, hotel_aspects
from modeling.errors import InputError


def names(project):
    return [aspect.name for aspect in project.aspects.all()]


def test_a_new_project_has_the_hotel_aspects(project):
    assert names(project) == ["general", "staff", "food", "location", "room", "others"]
    assert [*map(definitions.definition_of, project.aspects.all())] == hotel_aspects()


def test_names_differ_whatever_their_case(project, gadget_aspects):
    with pytest.raises(InputError, match="both be named"):
        definitions.add(project, Definition(" Screen "))
    with pytest.raises(InputError, match="both be named"):
        definitions.edit(gadget_aspects["battery"], Definition("SCREEN"))
    definitions.edit(gadget_aspects["screen"], Definition("Screen"))
    assert names(project) == ["battery", "Screen"]


def test_saving_without_a_change_asks_for_no_retraining(project):
    aspect = project.aspects.first()
    definitions.edit(aspect, definitions.definition_of(aspect))
    assert not training_of(project).is_stale


@pytest.mark.parametrize(
    ("name", "places", "order"),
    [("battery", -1, "bsf"), ("battery", 1, "sbf"), ("fit", -1, "bfs"), ("fit", 1, "bsf")],
)
def test_reordering(project, gadget_aspects, name, places, order):
    definitions.add(project, Definition("fit"))
    definitions.shift(project.aspects.get(name=name), places)
    assert "".join(name[0] for name in names(project)) == order


def test_deleting_frees_its_sentences_and_moves(project, gadget_aspects, add_sentences):
    (sentence,) = add_sentences("text")
    labels.move(project, [sentence.pk], gadget_aspects["screen"].pk)
    definitions.delete(gadget_aspects["screen"])
    sentence.refresh_from_db()
    assert (sentence.aspect, labels.moves(project).count()) == (None, 0)
    with pytest.raises(InputError, match="at least one aspect"):
        definitions.delete(gadget_aspects["battery"])


@pytest.mark.parametrize("state", [Item.State.ACTIVE, Item.State.DONE, Item.State.WITHDRAWN])
def test_an_aspect_that_tasks_rest_on_stays(project, gadget_aspects, add_sentences, state):
    add_sentences("text", state=state, aspect=gadget_aspects["screen"])
    with pytest.raises(InputError, match="“screen” cannot be deleted"):
        definitions.delete(gadget_aspects["screen"])
    with pytest.raises(InputError, match="“screen” cannot be deleted"):
        definitions.replace_all(project, hotel_aspects())
    definitions.delete(gadget_aspects["battery"])
    assert names(project) == ["screen"]
