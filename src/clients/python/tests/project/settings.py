"""The Django project of the tests. Its tasks are in no application."""

import os

SECRET_KEY = "test"
INSTALLED_APPS = ["sluice.django"]
TASKS = {
    "default": {
        "BACKEND": "sluice.django.Backend",
        "QUEUES": [],
        "OPTIONS": {
            "url": os.environ["PROJECT_URL"],
            "retry": {"attempts": 1},
            "middleware": ["jobs.count_attempts"],
            "on_startup": ["jobs.start"],
        },
    },
    "immediate": {"BACKEND": "django.tasks.backends.immediate.ImmediateBackend"},
}
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
if port := os.environ.get("PROJECT_POSTGRES_PORT"):
    DATABASES["default"] = {
        "ENGINE": "django.db.backends.postgresql",
        "HOST": "127.0.0.1",
        "PORT": port,
        "USER": "sluice",
        "NAME": "postgres",
        "CONN_MAX_AGE": None,
    }
