"""What the settings read from the environment and the disk."""

import hashlib
import os
import re
import secrets
from pathlib import Path
from typing import Any

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.core.files import locks

ADDRESS = re.compile(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?/?")
DEFAULT_MODELS = (
    "allenai/led-base-16384",
    "facebook/bart-base",
    "facebook/bart-large-cnn",
    "google-t5/t5-small",
    "google/flan-t5-base",
    "google/pegasus-cnn_dailymail",
)


def data_folder() -> Path:
    chosen = os.environ.get("SUMBENCH_DATA") or platformdirs.user_data_dir("sumbench")
    folder = Path(chosen).expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    except OSError as error:
        raise _unusable(folder, error) from error
    return folder


def secret_key(folder: Path) -> str:
    """Return the folder's key. Of processes that start together, the first makes it."""
    try:
        descriptor = os.open(folder / "secret_key", os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise _unusable(folder, error) from error
    with os.fdopen(descriptor, "r+") as file:
        locks.lock(file, locks.LOCK_EX)
        if not (key := file.read().strip()):
            file.write(key := secrets.token_urlsafe(50))
        return key


def database() -> dict[str, Any]:
    if not (url := os.environ.get("DATABASE_URL")):
        return {}
    try:
        return dict(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
    except ValueError:
        # The value is not repeated, because it may hold a password.
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME."
        ) from None


def redis_url() -> str | None:
    url = os.environ.get("REDIS_URL") or None
    if url and not url.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("REDIS_URL must look like redis://HOST:6379/0.")
    return url


def public_address() -> tuple[str, str]:
    """Return SUMBENCH_URL as a browser writes it in an Origin header, and its host."""
    text = os.environ.get("SUMBENCH_URL")
    return _address("SUMBENCH_URL", text) if text else ("", "")


def origin(variable: str, default: str) -> str:
    return _address(variable, os.environ.get(variable) or default)[0]


def origins(variable: str, default: str) -> list[str]:
    listed = (os.environ.get(variable) or default).split(",")
    return [_address(variable, text)[0] for text in listed]


def _address(variable: str, text: str) -> tuple[str, str]:
    if not (parts := ADDRESS.fullmatch(text.strip().lower())):
        raise ImproperlyConfigured(
            f"{variable} is {text!r}. It must be an address with no path, "
            "such as https://sumbench.example.org or http://192.168.1.20:8000."
        )
    scheme, host, port = parts.groups(default="")
    is_usual_port = (scheme, port) in (("http", ":80"), ("https", ":443"))
    return f"{scheme}://{host}{'' if is_usual_port else port}", host


def models() -> list[str]:
    """Return the hub names and folders in SUMBENCH_MODELS."""
    listed = os.environ.get("SUMBENCH_MODELS", "").split(",")
    names = [os.path.expanduser(name.strip()) for name in listed if name.strip()]  # noqa: PTH111
    for name in names:
        if name.startswith("."):  # Workers have another working folder.
            raise ImproperlyConfigured(f"SUMBENCH_MODELS holds {name!r}. Give its full path.")
    return list(dict.fromkeys(names or DEFAULT_MODELS))


def checkpoints_kept() -> int:
    text = os.environ.get("SUMBENCH_CHECKPOINTS_KEPT", "").strip() or "10"
    if not text.isdecimal() or int(text) < 1:
        raise ImproperlyConfigured(
            f"SUMBENCH_CHECKPOINTS_KEPT is {text!r}. It must be a whole number, 1 or more."
        )
    return int(text)


def fingerprint(*folders: Path) -> str:
    """Return a short name that changes whenever a file in these folders does."""
    digest = hashlib.sha256()
    for path in sorted(path for folder in folders for path in folder.rglob("*") if path.is_file()):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:10]


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"Cannot use {folder} as the data folder: {error.strerror}. Set SUMBENCH_DATA to another."
    )
