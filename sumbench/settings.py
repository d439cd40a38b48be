"""The one settings file. Operators change it through the environment."""

import hashlib
import os
from pathlib import Path
from typing import Any

import django_htmx

from sumbench import environment

DATA_DIR = environment.data_folder()
SECRET_KEY = os.environ.get("SUMBENCH_SECRET_KEY") or environment.secret_key(DATA_DIR)
DEBUG = os.environ.get("SUMBENCH_DEBUG") == "1"

# The address at which people on other machines reach the site, or "" on loopback alone.
PUBLIC_URL, _public_host = environment.public_address()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(_public_host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")

# Browsers share cookies between the ports of a host, so each site names its own.
_site = hashlib.sha256(f"cookies:{SECRET_KEY}".encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"session-{_site}"
CSRF_COOKIE_NAME = f"csrf-{_site}"
CSRF_COOKIE_HTTPONLY = True
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

# Crowd workers have cookies of their own. The platforms' addresses can be set, for a stand-in.
CROWD_COOKIE_NAME = f"crowd-{_site}"
PROLIFIC_URL = environment.origin("SUMBENCH_PROLIFIC_URL", "https://app.prolific.com")
MTURK_ORIGINS = environment.origins(
    "SUMBENCH_MTURK_ORIGINS",
    "https://www.mturk.com,https://worker.mturk.com,https://workersandbox.mturk.com",
)

# The pretrained models that web users may choose, and how many checkpoints a project keeps.
MODELS = environment.models()
CHECKPOINTS_KEPT = environment.checkpoints_kept()

MAX_UPLOAD_BYTES = 4 * 2**30
DATA_UPLOAD_MAX_NUMBER_FILES = 20_000

_package = Path(__file__).resolve().parent
# A wheel keeps templates/ and static/ inside this package; a checkout keeps them beside it.
_assets = _package if (_package / "templates").is_dir() else _package.parent

INSTALLED_APPS = [
    "sumbench",
    "benchmark",
    "annotation",
    "jobs",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "sumbench.middleware.page_policy",
    "annotation.crowd.gate.Gate",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "sumbench.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "sumbench.urls"
WSGI_APPLICATION = "sumbench.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "annotation.access.membership_context",
            ],
        },
    }
]
FORM_RENDERER = "sumbench.forms.Renderer"

_database: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / "sumbench.sqlite3",
    "CONN_MAX_AGE": None,
} | environment.database()
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # Without IMMEDIATE, a read that turns into a write fails at once with "locked".
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA_DIR / "files"
STATICFILES_DIRS = [_assets / "static"]
# The prefix changes with any static file, so browsers may keep them all for good. Unlike hashed
# names, that needs no collectstatic and leaves the imports between ES modules as they are.
_htmx = Path(django_htmx.__file__).with_name("static")
STATIC_URL = f"/static/{environment.fingerprint(*STATICFILES_DIRS, _htmx)}/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else 365 * 24 * 3600

LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "sign_in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.api.authentication.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["annotation.api.parsing.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "EXCEPTION_HANDLER": "annotation.api.errors.handle",
    "DEFAULT_SCHEMA_CLASS": "annotation.api.schema.EndpointSchema",
    "URL_FORMAT_OVERRIDE": None,
    "SCHEMA_COERCE_PATH_PK": False,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Sumbench API",
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,
    "POSTPROCESSING_HOOKS": [],  # Choices stay with their fields.
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
}

USE_I18N = False
TIME_ZONE = "UTC"

JOBS_CELERY_APP = "sumbench.celery.app"
# How long an idle worker keeps a model loaded for the Compare page.
JOBS_WARM_SECONDS = 600
# Researchers may cancel and retry the kinds of job that start with these. The rest are for leads.
RESEARCHER_JOBS = ("benchmark.run", "benchmark.score", "benchmark.study", "benchmark.upload")
REDIS_URL = environment.redis_url()

# Django's own default shows errors only while DEBUG is on.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # It warns whenever a request waits for a thread.
        "waitress.queue": {"level": "ERROR"},
    },
}
