import pytest

from tests.feeds.vendor import Mock
from tests.sources.samples import serving


@pytest.fixture
def mock():
    mock = Mock()
    with serving(mock) as mock.url:
        yield mock
