from contextlib import ExitStack, closing
from random import Random

import pytest
from hypothesis import settings

from tests.support.club import Club
from tests.support.inbox import Inbox
from tests.support.postgres import Postgres
from tests.support.product import Product

# Tests that start a process, a browser or a database server, which `scripts/test quick` leaves out.
SLOW_FIXTURES = {"product", "trial", "postgres", "browser", "office", "quick_reviews"}

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames) or "postgresql" in item.name:
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def seeded_deals(monkeypatch, request):
    """A rare deal would make a test's simple players stall."""
    monkeypatch.setattr("splendor_pbem.services.core.new_games._random", Random(request.node.nodeid))


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture
def make_club(tmp_path):
    """Makes an in-process installation with settings of the test's choice."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(closing(Club(tmp_path, **settings)))


@pytest.fixture
def club(make_club):
    return make_club()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None


@pytest.fixture(params=["sqlite", "postgresql"])
def any_club(request, make_club):
    """A club on each database in turn."""
    if request.param == "sqlite":
        return make_club()
    return make_club(database_url=request.getfixturevalue("postgres").new_database(migrated=True))


@pytest.fixture
def quick_reviews(monkeypatch):
    """Reviews made in this process do a tenth of their work."""
    monkeypatch.setattr("splendor_pbem.review.turning_points.WORK_FOR_A_ROUND", 5000)
    monkeypatch.setattr("splendor_pbem.review.turning_points._WORK_FOR_A_SECOND_LOOK", 12_000)


@pytest.fixture
def inbox():
    server = Inbox()
    yield server
    server.stop()


@pytest.fixture
def product(tmp_path, inbox):
    """The real command with a real mail server. Call `serve` to start it."""
    with closing(Product(tmp_path, inbox)) as installed:
        yield installed


@pytest.fixture
def trial(tmp_path):
    """The real command with no mail server, already serving."""
    with closing(Product(tmp_path)) as installed:
        yield installed.serve()
