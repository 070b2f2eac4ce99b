import pytest
import redis
from hypothesis import settings as hypothesis_settings

from crawler import Client, Settings
from crawler.errors import TransientError
from crawler.local.services import open_services
from tests.support.clips import shot, write_clip
from tests.support.databases import apply_migrations, new_database
from tests.support.site import AUTHORITY, Site
from tests.support.stack import Stack
from tests.support.tools import prepared_models

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def services(tmp_path_factory):
    folder = tmp_path_factory.mktemp("services")
    settings = Settings(_env_file=None, data_dir=folder, database_url=None, redis_url=None)
    with open_services(settings) as running:
        yield running


@pytest.fixture
def empty_database(services):
    with new_database(services) as url:
        yield url


@pytest.fixture(scope="session")
def migrated_template(services):
    """Copying a database takes a tenth of the time that migrating one does."""
    with new_database(services) as url:
        apply_migrations(url)
        yield url


@pytest.fixture
def database_url(services, migrated_template):
    with new_database(services, copy_of=migrated_template) as url:
        yield url


@pytest.fixture
def queue(services):
    with redis.Redis.from_url(services.redis_url) as connection:
        connection.flushall()
        yield connection


@pytest.fixture
def site():
    server = Site()
    yield server
    server.close()


@pytest.fixture
def internet():
    """Gets every https request that a stack makes, so no test can reach a real site."""
    server = Site()
    yield server
    server.close()


@pytest.fixture
def offline(tmp_path, internet):
    AUTHORITY.cert_pem.write_to_path(bundle := tmp_path / "authority.pem")
    names = ("SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE")
    return {"https_proxy": internet.url, **dict.fromkeys(names, str(bundle))}


@pytest.fixture
def stack(tmp_path, services, database_url, queue, offline):
    running = Stack(tmp_path, DATABASE_URL=database_url, REDIS_URL=services.redis_url, **offline)
    yield running
    running.close()


@pytest.fixture(scope="session")
def clip_file(tmp_path_factory):
    """Two seconds, with a cut in the middle."""
    return write_clip(tmp_path_factory.mktemp("clips") / "two shots.mp4", shot(1) + shot(2))


@pytest.fixture(scope="session")
def clip(clip_file):
    return clip_file.read_bytes()


@pytest.fixture
def load_dataset(tmp_path, monkeypatch):
    for name in ("HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    import datasets

    return lambda *a, **options: datasets.load_dataset(*a, cache_dir=tmp_path / "hf", **options)


@pytest.fixture
def copying_stack(stack):
    """A stack whose client keeps a copy of each of the user's files."""
    stack.client.close()
    shared = {"storage_url": f"file://{stack.data_dir}"}
    stack.client = Client(stack.settings.model_copy(update=shared))
    return stack


@pytest.fixture(scope="session")
def models():
    """The folder of the real models, which are downloaded once. For slow tests only."""
    try:
        return prepared_models()
    except TransientError as error:
        pytest.skip(str(error))


@pytest.fixture
def indexing_stack(tmp_path, services, database_url, queue, offline, models):
    urls = {"DATABASE_URL": database_url, "REDIS_URL": services.redis_url}
    running = Stack(tmp_path, MODEL_DIR=str(models), **urls, **offline)
    yield running
    running.close()
