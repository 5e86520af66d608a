"""A shop's admin and API. `python manage.py PORT` fills the database that $SHOP_DATABASE names, and serves it."""

import os
import random
import sys

import django
from django.conf import settings
from django.core.management import call_command

ROWS = 1000
CONTRIB = ("admin", "auth", "contenttypes", "sessions", "messages")
PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]

settings.configure(
    SECRET_KEY="only for tests",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF="shop.urls",
    STATIC_URL="/static/",
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": os.environ["SHOP_DATABASE"]}},
    INSTALLED_APPS=[*(f"django.contrib.{name}" for name in CONTRIB), "rest_framework", "shop"],
    MIDDLEWARE=[
        "shop.urls.ending_sessions",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "shop.urls.showing_notices",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": PROCESSORS},
        }
    ],
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
)


def fill():
    from django.contrib.auth.models import User
    from shop.models import KINDS, Lamp

    call_command("migrate", run_syncdb=True, verbosity=0)
    User.objects.create_superuser("clerk", password="open sesame 1")
    luck = random.Random(0)
    Lamp.objects.bulk_create(
        Lamp(name=f"{luck.choice(['Arc', 'Glühbirne', '조명'])} {number}", kind=luck.choice(KINDS), stock=number % 37)
        for number in range(1, ROWS + 1)
    )


if __name__ == "__main__":
    django.setup()
    fill()
    call_command("runserver", f"127.0.0.1:{sys.argv[1]}", use_reloader=False)
