import pytest

from tests.driver import inspect_file


@pytest.fixture
def inspect(folder):
    return inspect_file
