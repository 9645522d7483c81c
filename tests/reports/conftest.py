import pytest

from mtqa_plugin.reports import write_report


@pytest.fixture
def report(tmp_path):
    def write(suffix, run):
        path = tmp_path / f"report{suffix}"
        write_report(path, run)
        return path

    return write
