import pytest

from tests.plugins.serving import serving


@pytest.fixture(scope="module")
def server(samples):
    with serving(termbase=samples / "terms.tbx") as running:
        yield running
