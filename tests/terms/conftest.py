import pytest

from mtqa_plugin.terms import load_termbase


@pytest.fixture
def termbase_from(tmp_path):
    """Loads a termbase from its text."""

    def load(text, name="terms.csv", encoding="utf-8", **options):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return load_termbase(path, **options)

    return load
