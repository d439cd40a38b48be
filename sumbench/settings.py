"""The one settings file. Operators change it through the environment."""

import os
import secrets
from pathlib import Path

import dj_database_url
import platformdirs

DATA_DIR = Path(os.environ.get("SUMBENCH_DATA") or platformdirs.user_data_dir("sumbench")).resolve()
DATA_DIR.mkdir(parents=True, exist_ok=True, mode=0o700)

_secret = DATA_DIR / "secret_key"
if not _secret.exists():
    _secret.write_text(secrets.token_urlsafe(50))
SECRET_KEY = _secret.read_text()

DEBUG = os.environ.get("SUMBENCH_DEBUG") == "1"
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]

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
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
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

DATABASES = {
    "default": dj_database_url.parse(_database_url, conn_max_age=None, conn_health_checks=True)
    if (_database_url := os.environ.get("DATABASE_URL"))
    else {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "sumbench.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Without IMMEDIATE, a read that turns into a write fails at once with "locked".
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA_DIR / "files"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True

LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "sign_in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.SessionAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "EXCEPTION_HANDLER": "annotation.api.errors.handle",
}

USE_I18N = False
TIME_ZONE = "UTC"

JOBS_CELERY_APP = "sumbench.celery.app"
# Researchers may cancel and retry the kinds of job that start with these. The rest are for leads.
RESEARCHER_JOBS = ("benchmark.run",)
CELERY_BROKER_URL = os.environ.get("REDIS_URL") or f"sqla+sqlite:///{DATA_DIR / 'broker.sqlite3'}"
