import hashlib
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from mtqa_plugin.encoder import build, spec
from mtqa_plugin.encoder.runtime import built_folder, load_encoder
from mtqa_plugin.errors import MtqaError


def mtqa_offline(cache, *arguments):
    environment = os.environ | {"MTQA_CACHE": str(cache), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-c", "from mtqa_plugin.cli.main import main; main()", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_no_network_and_no_cache_names_the_light_model(tmp_path, samples):
    result = mtqa_offline(tmp_path / "cache", "check", samples / "job.xlf", "-o", tmp_path / "out.xlf")
    assert result.returncode == 2
    assert "--model light" in result.stderr
    assert not (tmp_path / "out.xlf").exists()


def test_a_built_folder_serves_with_no_network_and_no_cache(tmp_path, samples):
    arguments = ("check", samples / "job.xlf", "--no-write", "--encoder", built_folder())
    assert mtqa_offline(tmp_path, *arguments).returncode == 0


def test_a_folder_without_weights_is_refused(tmp_path):
    with pytest.raises(MtqaError, match=spec.WEIGHTS_FILE):
        load_encoder(tmp_path)


def test_a_damaged_build_says_how_to_mend_it(tmp_path):
    (tmp_path / spec.GRAPH_FILE).write_bytes(b"half")
    with pytest.raises(MtqaError, match="mtqa download"):
        load_encoder(tmp_path)


def test_states_of_other_weights_fail_the_check():
    def shuffled(texts):
        return {
            text: SimpleNamespace(states=each.states[::-1])
            for text, each in load_encoder().encode(texts).items()
        }

    with pytest.raises(ValueError, match="agree"):
        build.check_stored_vectors(SimpleNamespace(encode=shuffled))


def test_an_interrupted_download_goes_on_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(spec, "VOCABULARY", 10)
    monkeypatch.setattr(build, "ROWS_A_REQUEST", 4)
    table, asked = np.random.default_rng(0).normal(size=(10, spec.WIDTH)).astype(np.float32), []
    checkpoint = SimpleNamespace(
        read=lambda _, first, rows: asked.append(first) or table[first : first + rows]
    )
    path = tmp_path / "embeddings"
    with pytest.raises(ValueError, match="not those of"):
        build.write_embeddings(path, checkpoint, lambda _: None)
    assert not path.exists()

    rows = np.empty(10, spec.EMBEDDING_ROW)
    rows["scale"] = np.abs(table).max(axis=1) / np.float32(127)
    rows["values"] = np.round(table / rows["scale"][:, None])
    monkeypatch.setattr(spec, "EMBEDDINGS_SHA256", hashlib.sha256(rows.tobytes()).hexdigest())
    path.write_bytes(rows.tobytes()[: 5 * rows.itemsize + 100])
    asked.clear()
    build.write_embeddings(path, checkpoint, lambda _: None)
    assert asked == [5, 9]
    assert path.read_bytes() == rows.tobytes()


def test_two_builders_do_the_work_once_and_a_failed_one_leaves_no_encoder(tmp_path, monkeypatch):
    builds = []

    def write_files(folder, _):
        builds.append(folder)
        time.sleep(0.1)
        if len(builds) == 1:
            raise OSError("connection lost")

    monkeypatch.setattr(build, "write_files", write_files)
    monkeypatch.setattr(build, "Encoder", lambda _: load_encoder())
    destination = tmp_path / "encoder"
    with pytest.raises(MtqaError, match="connection lost"):
        build.build_encoder(destination, None)
    assert not destination.exists()
    with ThreadPoolExecutor() as pool:
        list(pool.map(build.build_encoder, [destination] * 2, [None] * 2))
    assert destination.is_dir()
    assert len(builds) == 2
