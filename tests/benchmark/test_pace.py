from benchmark.pace import WithTimeLeft


def notes_for(*reports):
    """Each report is the time, the position and the total."""
    notes, now = [], 0
    progress = WithTimeLeft(lambda done, total, note: notes.append(note), lambda: now)
    for now, done, total in reports:  # noqa: B007
        progress(done, total, "Training")
    return notes


def test_a_resumed_run_is_timed_by_its_own_steps():
    notes = notes_for((0, 0, 1000), (50, 900, 1000), (60, 901, 1000), (70, 902, 1000))
    assert notes == ["Training"] * 2 + ["Training · about 16 min left"] * 2


def test_each_stretch_is_timed_afresh():
    notes = notes_for(
        (0, 0, 9), (1, 1, 9), (7, 2, 9), (8, 0, 9), (9, 1, 9), (3609, 2, 9), (3610, 3, None)
    )
    assert notes[2:] == [
        "Training · under a minute left",
        "Training",
        "Training",
        "Training · about 7 h 0 min left",
        "Training",
    ]
