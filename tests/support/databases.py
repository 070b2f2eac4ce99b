"""Databases of a test's own, on the shared server."""

import secrets
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg

from crawler.db.migrate import migration_files


@contextmanager
def new_database(services, copy_of=None):
    name = f"test_{secrets.token_hex(4)}"
    template = urlsplit(copy_of).path[1:] if copy_of else "template1"
    with psycopg.connect(services.database_url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        path = urlsplit(services.database_url).path
        yield services.database_url.replace(f"{path}?", f"/{name}?", 1)
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def apply_migrations(url):
    with psycopg.connect(url, autocommit=True) as connection:
        for file in migration_files():
            connection.execute(file.read_bytes())
