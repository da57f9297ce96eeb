import pytest

from tests.app.user import User


@pytest.fixture
def user(window, until):
    window.session.play(False)
    return User(window, until)
