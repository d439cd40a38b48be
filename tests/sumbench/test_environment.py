import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured

from sumbench import environment


def test_the_secret_key_is_made_once_and_is_private(tmp_path):
    with ThreadPoolExecutor(16) as pool:
        [key] = set(pool.map(environment.secret_key, [tmp_path] * 16))
    assert len(key) >= 50
    assert stat.S_IMODE((tmp_path / "secret_key").stat().st_mode) == 0o600


def test_the_static_prefix_changes_with_any_file(tmp_path):
    (tmp_path / "js").mkdir()
    script = tmp_path / "js" / "site.js"
    script.write_text("one")
    before = environment.fingerprint(tmp_path)
    script.write_text("two")
    assert environment.fingerprint(tmp_path) != before
    script.write_text("one")
    assert environment.fingerprint(tmp_path) == before


def test_the_operators_models_replace_the_defaults(monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    monkeypatch.setenv("SUMBENCH_MODELS", "org/bart, ~/led,,org/bart")
    assert environment.models() == ["org/bart", "/home/ann/led"]


@pytest.mark.parametrize(
    ("name", "value"), [("models", "./led"), ("checkpoints_kept", "0"), ("checkpoints_kept", "all")]
)
def test_a_bad_value_names_its_variable(monkeypatch, name, value):
    monkeypatch.setenv(variable := f"SUMBENCH_{name.upper()}", value)
    with pytest.raises(ImproperlyConfigured, match=variable):
        getattr(environment, name)()


def test_a_platforms_origins_hold_nothing_that_could_widen_the_page_policy(monkeypatch):
    monkeypatch.setenv("ORIGINS", "http://127.0.0.1:9/, https://Example.org:443")
    assert environment.origins("ORIGINS", "") == ["http://127.0.0.1:9", "https://example.org"]
    monkeypatch.setenv("ORIGINS", "https://example.org *")
    with pytest.raises(ImproperlyConfigured, match="ORIGINS is"):
        environment.origins("ORIGINS", "")
