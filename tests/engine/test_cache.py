import subprocess
import sys
from contextlib import closing

from mtqa_plugin.engine.cache import ResultCache

WRITER = """
import itertools, pathlib, sys
from mtqa_plugin.engine.cache import ResultCache
cache = ResultCache(pathlib.Path(sys.argv[1]))
for turn in itertools.count():
    keys = [f"{sys.argv[2]} {turn} {n}".encode() for n in range(50)]
    cache.put({key: key * 20 for key in keys})
    print(cache.problem or "stored", flush=True)
"""


def test_results_outlive_the_process_that_stored_them_though_it_is_killed_beside_another(tmp_path):
    path = tmp_path / "cache.sqlite"
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, path, name], stdout=subprocess.PIPE) for name in "ab"
    ]
    for writer in writers:
        with writer:
            said = {writer.stdout.readline().strip() for _ in range(20)}
            writer.kill()
        assert said == {b"stored"}
    keys = [f"{name} {turn} {n}".encode() for name in "ab" for turn in range(20) for n in range(50)]
    with closing(ResultCache(path)) as cache:
        assert cache.get(keys) == {key: key * 20 for key in keys}


def test_the_oldest_results_make_room(tmp_path):
    path = tmp_path / "cache.sqlite"
    with closing(ResultCache(path, limit_bytes=400_000)) as cache:
        for turn in range(40):
            cache.put({f"{turn} {n}".encode(): bytes(500) for n in range(100)})
        assert list(cache.get([b"0 0", b"39 99"])) == [b"39 99"]
    assert path.stat().st_size < 600_000


def test_a_damaged_file_is_replaced(tmp_path):
    path = tmp_path / "cache.sqlite"
    path.write_bytes(b"not a database" * 500)
    with closing(ResultCache(path)) as cache:
        cache.put({b"key": b"value"})
        assert cache.get([b"key"]) == {b"key": b"value"}
        assert "could not be used" in cache.problem
    with closing(ResultCache(path)) as cache:
        assert not cache.problem


def test_a_folder_that_cannot_be_made_costs_no_result(tmp_path):
    (tmp_path / "file").touch()
    with closing(ResultCache(tmp_path / "file" / "cache.sqlite")) as cache:
        cache.put({b"key": b"value"})
        assert cache.get([b"key"]) == {b"key": b"value"}
