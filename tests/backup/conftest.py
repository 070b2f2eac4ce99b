from contextlib import ExitStack

import pytest

from tests.release.data_folder import SAVED, restore
from tests.support.databases import new_database
from tests.support.stack import Stack


@pytest.fixture
def elsewhere(tmp_path, services, queue, offline):
    """Makes installations with a folder and an empty database of their own. "" means embedded."""
    with ExitStack() as made:

        def make(name="new", **environment):
            (folder := tmp_path / name).mkdir(exist_ok=True)
            if "DATABASE_URL" not in environment:
                environment["DATABASE_URL"] = made.enter_context(new_database(services))
            given = {"REDIS_URL": services.redis_url} | offline | environment
            stack = Stack(folder, **{name: str(value) for name, value in given.items() if value})
            made.callback(stack.close)
            return stack

        yield make


@pytest.fixture
def library(elsewhere):
    """The first release's saved data: jobs in every state, a watch, a block, a user's own file."""
    stack = elsewhere("old")
    restore(SAVED / "0.1.0", stack.folder, stack.env["DATABASE_URL"])
    stack.client.migrate()
    return stack


@pytest.fixture
def archive(library, tmp_path):
    library.client.backup(file := tmp_path / "library.tar")
    return file
