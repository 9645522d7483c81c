"""Weblate's example settings, kept to one folder and this computer, and the line that installs mtqa."""
# ruff: noqa: F401, F403, F405

import os

from weblate.settings_example import *

from mtqa_plugin.plugins.weblate_settings import CHECK_LIST

_postgres, _redis, _web = os.environ["TRIAL_PORTS"].split()
SITE_DOMAIN = f"127.0.0.1:{_web}"
SITE_URL = f"http://{SITE_DOMAIN}"
OTP_WEBAUTHN_RP_ID, OTP_WEBAUTHN_ALLOWED_ORIGINS = "127.0.0.1", [f"https://{SITE_DOMAIN}"]
SECRET_KEY = os.urandom(32).hex()
DEBUG = False
DATA_DIR = os.environ["TRIAL_FOLDER"] + "/data"
CACHE_DIR, MEDIA_ROOT, STATIC_ROOT = (f"{DATA_DIR}/{name}" for name in ("cache", "media", "static"))
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
DATABASES["default"] |= {"NAME": "postgres", "PORT": _postgres}
CACHES["default"]["LOCATION"] = f"redis://127.0.0.1:{_redis}/1"
CACHES["avatar"]["LOCATION"] = f"{CACHE_DIR}/avatar"
CELERY_BROKER_URL = CELERY_RESULT_BACKEND = f"redis://127.0.0.1:{_redis}"
CELERY_TASK_ALWAYS_EAGER = True
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
ENABLE_AVATARS = WEBSITE_ALERTS_ENABLED = SUPPORT_STATUS_CHECK = False
LOGGING["loggers"]["weblate"]["level"] = "WARNING"
