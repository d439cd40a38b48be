import json

from annotation.models import Item
from benchmark import exports, versions


def answer(item, member, text):
    stage = item.project.stages.get(key="write")
    task = item.tasks.create(stage=stage, key=text, title=text, payload={}, state="resolved")
    assignment = task.assignments.create(stage=stage, member=member, state="counted", revision=1)
    assignment.responses.create(revision=1, data={"text": text})


def test_labels_stay_as_frozen_and_responses_move_on(project, add_pair, annotator, tmp_path):
    def exported(format):
        _, [path] = exports.save(project, format=format, out=tmp_path)
        responses = [json.loads(line)["responses"][0] for line in path.read_text().splitlines()]
        assert {response["annotator"] for response in responses} == {annotator.pseudonym}
        return [response["answer"]["text"] for response in responses]

    finished, removed = add_pair("a", "b"), add_pair("c", "d", state=Item.State.WITHDRAWN)
    answer(finished, annotator, "before")
    answer(removed, annotator, "left out")
    versions.freeze(project)
    answer(finished, annotator, "after")
    assert exported("labels") == ["before"]
    assert exported("responses") == ["before", "after", "left out"]
