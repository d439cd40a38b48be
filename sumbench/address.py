"""Where the site is reached, so that a link printed by another command leads to it."""

from django.conf import settings

DEFAULT_PORT = 8000


def remember(local_url: str) -> str:
    url = settings.PUBLIC_URL or local_url
    (settings.DATA_DIR / "address").write_text(url)
    return url


def recall() -> str:
    saved = settings.DATA_DIR / "address"
    default = saved.read_text() if saved.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
    return settings.PUBLIC_URL or default
