from pathlib import Path

import pytest
from hypothesis import settings

from mtqa_plugin.encoder.loading import load_encoder
from mtqa_plugin.encoder.spec import BASE

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the reference data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def samples():
    return ROOT / "sample_files"


@pytest.fixture(autouse=True)
def own_cache_and_settings(tmp_path_factory, monkeypatch):
    """No test sees the user's results or settings. The encoder, which is slow to build, is shared."""
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setattr("mtqa_plugin.engine.cache.cache_folder", lambda: folder)
    monkeypatch.setattr("mtqa_plugin.guard.cache_folder", lambda: folder)
    monkeypatch.setattr("mtqa_plugin.jobs.settings_file.user_file", lambda: folder / "mtqa.toml")
    return folder


@pytest.fixture(scope="session")
def encoder():
    return load_encoder(BASE)
