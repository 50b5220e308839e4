"""Django's settings. What an operator may change comes from the environment; see docs/deployment.md."""

import re
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF
from django.utils.functional import lazy

from annotation.errors import Refusal
from likewise import datafolder

env = environ.Env()

DATA_DIR = datafolder.location()
MODELS_DIR = Path(env.str("LIKEWISE_MODELS", "") or DATA_DIR / "models").expanduser().resolve()
REDIS_URL = env.str("REDIS_URL", "")
# Where participants reach the site, if that is not the address that the server listens on.
SITE_URL = env.str("LIKEWISE_URL", "").rstrip("/")
if SITE_URL and not re.fullmatch(r"https?://[^/?#@\s]+", SITE_URL):
    raise Refusal(f"LIKEWISE_URL must look like https://study.example.org, with no path; it is “{SITE_URL}”.")
SITE_HOST = urlsplit(SITE_URL).hostname

DEBUG = False
# Lazy, so that loading the settings writes nothing.
SECRET_KEY = env.str("LIKEWISE_SECRET_KEY", "") or lazy(partial(datafolder.secret_key, DATA_DIR), str)()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("LIKEWISE_ALLOWED_HOSTS", default=[])]
if SITE_URL:
    ALLOWED_HOSTS.append(SITE_HOST)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if SITE_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, would bind hosts that are not ours. The domain's owner decides.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "annotation",
    "annotation.jobs",
    "annotation.labelling",
    "annotation.staff",
    "annotation.uploads",
    "annotation.video",
    "scoring",
    "modeling",
    "modeling.features",
    "exports",
    "frontend",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "csp.middleware.CSPMiddleware",
]

CSRF_FAILURE_VIEW = "frontend.participant.errors.expired_form"
ROOT_URLCONF = "likewise.urls"
WSGI_APPLICATION = "likewise.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

DATABASES: dict[str, dict[str, Any]] = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "likewise.sqlite3"}
}
if env.str("DATABASE_URL", ""):
    DATABASES["default"] = env.db()
DATABASES["default"]["CONN_MAX_AGE"] = None
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A transaction that starts by reading cannot wait for the write lock later, so take it first.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # FULL: an acknowledged answer survives a power cut. secure_delete: erased rows are overwritten.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
else:
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "console:sign-in"

# Without a mail server, administrators hand out password-reset links instead.
SENDS_EMAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_EMAIL:
    globals().update(env.email_url("EMAIL_URL"))
    DEFAULT_FROM_EMAIL = env.str("LIKEWISE_EMAIL_FROM", "") or f"likewise@{SITE_HOST or 'localhost'}"
    EMAIL_TIMEOUT = 10

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
# Served straight from the package, so that there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
# Never mapped to a URL: annotation.api.media checks who is asking.
MEDIA_ROOT = DATA_DIR / "media"
FILE_UPLOAD_PERMISSIONS = 0o600

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "blob:", "data:"],
        "media-src": [SELF, "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

REST_FRAMEWORK = {
    # Closed unless a view says who may call it.
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAdminUser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    # The schema describes the API. DRF's answer to OPTIONS would need a queryset on every view.
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotation.api.errors.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Likewise",
    "DESCRIPTION": "Raters join, fetch batches and send answers. Staff run studies and read results.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay inline, so that two fields of one name need no list of names to tell them apart.
    "POSTPROCESSING_HOOKS": [],
    "ENUM_NAME_OVERRIDES": {"ShapeEnum": "annotation.attention.SHAPES"},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "likewise.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # A refused request is the client's business, and its path may hold a token.
    "loggers": {"django": {"level": "ERROR"}},
}
