import gc
import hashlib
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from mtqa_plugin.encoder import build, session
from mtqa_plugin.encoder.loading import built_folder, load_encoder
from mtqa_plugin.encoder.spec import BASE, LARGE, WEIGHTS_FILE
from mtqa_plugin.errors import MtqaError


def mtqa_apart(cache, *arguments, **environment):
    environment = os.environ | {"MTQA_CACHE": str(cache)} | (environment or {"HF_HUB_OFFLINE": "1"})
    command = [sys.executable, "-m", "mtqa_plugin", *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def link_build(folder, leaving_out=()):
    for file in built_folder(BASE).iterdir():
        if file.name not in leaving_out:
            (folder / file.name).symlink_to(file)


def test_with_no_network_the_first_run_says_what_it_needs_and_what_works_without(tmp_path, samples):
    result = mtqa_apart(tmp_path / "cache", "check", samples / "job.xlf", "-o", tmp_path / "out.xlf")
    assert result.returncode == 2
    assert "Downloading 2.0 GB" in result.stderr
    assert "--model none" in result.stderr
    assert not (tmp_path / "out.xlf").exists()


def test_a_refusal_by_the_hub_is_named_and_no_token_is_sent(tmp_path):
    tokens = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            tokens.append(self.headers["Authorization"])
            self.send_error(401)

        do_HEAD = do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        result = mtqa_apart(
            tmp_path, "download", HF_ENDPOINT=address, HF_TOKEN="hf_secret", NO_PROXY="127.0.0.1"
        )
        hub.shutdown()
    assert "HTTP status 401" in result.stderr
    assert set(tokens) == {None}


def test_a_missing_windows_runtime_is_not_called_a_damaged_encoder(monkeypatch):
    class NoLibrary:
        def find_spec(self, name, *_):
            raise ImportError("DLL load failed while importing onnxruntime_pybind11_state")

    with monkeypatch.context() as windows, pytest.raises(MtqaError, match=r"Visual C\+\+"):
        windows.delitem(sys.modules, "onnxruntime", raising=False)
        windows.setattr(sys, "meta_path", [NoLibrary()])
        windows.setattr(sys, "platform", "win32")
        session.onnx_runtime.__wrapped__()


def test_a_built_folder_serves_with_no_network_and_no_cache(tmp_path, samples):
    arguments = ("check", samples / "job.xlf", "--no-write", "--encoder", built_folder(LARGE))
    assert mtqa_apart(tmp_path, *arguments).returncode == 0


def test_a_folder_without_these_weights_is_refused(tmp_path):
    for folder in (tmp_path, built_folder(BASE)):
        with pytest.raises(MtqaError, match=f"{WEIGHTS_FILE} of {LARGE.repository}"):
            load_encoder(LARGE, folder)


def test_a_damaged_build_says_how_to_mend_it(tmp_path):
    link_build(tmp_path)
    (tmp_path / "layer-09.onnx").write_bytes(b"half")
    with pytest.raises(MtqaError, match="mtqa download --model fast"):
        load_encoder(BASE, tmp_path)


def test_a_build_that_lost_a_layer_gives_no_results(tmp_path):
    last = max(built_folder(LARGE).glob("*.onnx"))
    for file in set(last.parent.iterdir()) - {last}:
        (tmp_path / file.name).symlink_to(file)
    with pytest.raises(MtqaError, match="damaged"):
        load_encoder(LARGE, tmp_path)


def test_states_of_other_weights_fail_the_check(encoder, monkeypatch):
    encode = encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda texts: {t: each[::-1] for t, each in encode(texts).items()})
    with pytest.raises(ValueError, match="agree"):
        encoder.check()


def test_an_interrupted_download_goes_on_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "VOCABULARY", 10)
    monkeypatch.setattr(build, "ROWS_A_REQUEST", 4)
    table, asked = np.random.default_rng(0).normal(size=(10, BASE.width)).astype(np.float32), []
    checkpoint = SimpleNamespace(
        read=lambda _, first, rows: asked.append(first) or table[first : first + rows]
    )
    path = tmp_path / "embeddings"
    with pytest.raises(ValueError, match="not those of"):
        build.write_embeddings(BASE, path, checkpoint, lambda _: None)
    assert not path.exists()

    rows = np.empty(10, BASE.embedding_row)
    rows["scale"] = np.abs(table).max(axis=1) / np.float32(127)
    rows["values"] = np.round(table / rows["scale"][:, None])
    spec = replace(BASE, embeddings_sha256=hashlib.sha256(rows.tobytes()).hexdigest())
    path.write_bytes(rows.tobytes()[: 5 * rows.itemsize + 100])
    asked.clear()
    build.write_embeddings(spec, path, checkpoint, lambda _: None)
    assert asked == [5, 9]
    assert path.read_bytes() == rows.tobytes()


def test_finished_layers_are_not_fetched_again(tmp_path, monkeypatch):
    weights, staging, made = tmp_path / "weights", tmp_path / "staging", []
    weights.mkdir()
    staging.mkdir()
    (weights / WEIGHTS_FILE).write_bytes((2).to_bytes(8, "little") + b"{}")
    (weights / build.TOKENIZER_FILE).touch()

    def layer_graph(spec, weights, number):
        made.append(number)
        if made == [0, 1, 2]:
            raise OSError("connection lost")
        return b"graph"

    monkeypatch.setattr(build, "write_embeddings", lambda *_: None)
    monkeypatch.setattr(build, "layer_graph", layer_graph)
    with pytest.raises(OSError, match="lost"):
        build.write_files(BASE, staging, weights)
    build.write_files(BASE, staging, weights)
    assert made == [0, 1, 2, *range(2, BASE.layers)]


def test_two_builders_do_the_work_once_and_a_failed_one_leaves_no_encoder(tmp_path, monkeypatch):
    builds = []

    def write_files(spec, folder, _):
        builds.append(folder)
        time.sleep(0.1)
        if len(builds) == 1:
            raise OSError("connection lost")

    monkeypatch.setattr(build, "write_files", write_files)
    monkeypatch.setattr(build, "fault_of", lambda *_: "")
    destination = tmp_path / "encoder"
    with pytest.raises(MtqaError, match="connection lost"):
        build.build_encoder(BASE, destination, None)
    assert not destination.exists()
    with ThreadPoolExecutor() as pool:
        list(pool.map(build.build_encoder, [BASE] * 2, [destination] * 2, [None] * 2))
    assert destination.is_dir()
    assert len(builds) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_nothing_of_a_build_is_mapped_when_it_is_renamed(tmp_path):
    """Windows refuses to rename a folder with an open or mapped file."""
    link_build(tmp_path, leaving_out=[build.EMBEDDINGS_FILE])
    with (tmp_path / build.EMBEDDINGS_FILE).open("wb") as table:
        table.truncate(build.VOCABULARY * BASE.embedding_row.itemsize)
    gc.disable()
    try:
        assert "agree" in build.fault_of(BASE, tmp_path)
        assert str(tmp_path) not in Path("/proc/self/maps").read_text()
    finally:
        gc.enable()


def test_a_download_that_goes_on_says_what_is_left(tmp_path):
    staging = tmp_path / f"{LARGE.build}.part"
    staging.mkdir()
    for number in range(10):
        (staging / f"layer-{number + 1:02}.onnx").touch()
    assert "Downloading the last 1.5 GB" in mtqa_apart(tmp_path, "download").stderr
