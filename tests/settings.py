"""The real settings, with a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["SUMBENCH_DATA"] = tempfile.mkdtemp(prefix="sumbench-test-")
atexit.register(shutil.rmtree, os.environ["SUMBENCH_DATA"], ignore_errors=True)
# These belong to a real site.
for name in ("URL", "DEBUG", "MODELS", "CHECKPOINTS_KEPT", "PROLIFIC_URL", "MTURK_ORIGINS"):
    os.environ.pop(f"SUMBENCH_{name}", None)
os.environ.pop("REDIS_URL", None)

from sumbench.settings import *  # noqa: E402, F403
from sumbench.settings import DATA_DIR, DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in production: SQLite in memory locks differently.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
SECRET_KEY = "the same in every run, since it seeds the draw of hidden checks"
