import pytest


@pytest.fixture
def club(make_club):
    return make_club(reply_address="play@example.org")


@pytest.fixture
def any_club(make_club, database_url):
    return make_club(reply_address="play@example.org", database_url=database_url)
