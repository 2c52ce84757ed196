import os

DEBUG = True
SECRET_KEY = "for this example only"
ROOT_URLCONF = "shop.urls"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.sqlite3"}}
EMAIL_PORT = int(os.environ.get("SMTP_PORT", "1025"))

INSTALLED_APPS = ["shop", "sluice.django"]
TASKS = {"default": {"BACKEND": "sluice.django.Backend", "QUEUES": ["default", "mail"]}}
