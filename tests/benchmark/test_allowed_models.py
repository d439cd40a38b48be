from benchmark import allowed_models


def test_a_folder_shows_as_little_of_its_path_as_tells_it_apart(settings):
    settings.MODELS = ["org/bart", "/srv/a/led", "/srv/b/led", "/srv/t5/", "/srv/org/bart"]
    assert [*allowed_models.by_name()] == ["org/bart", "a/led", "b/led", "t5", "srv/org/bart"]
    assert allowed_models.name_of("/no/longer/allowed") == "allowed"
