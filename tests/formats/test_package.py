import io
import zipfile

import pytest

from mtqa_plugin import limits
from mtqa_plugin.errors import MtqaError
from mtqa_plugin.formats import is_supported
from tests.formats.steps import annotate, check_promise, read, save
from tests.formats.xml.helpers import ONE_OF_EACH, sdlxliff


def pack(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        archive.comment = b"from the agency"
        for number, (name, data) in enumerate(members.items()):
            method = zipfile.ZIP_STORED if number % 2 else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name, (2024, 5, 6, 7, 8, 10)), data, method)
    return path


def unpack(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


TRADOS = {
    "Pumps.sdlproj": b"<PackageProject/>",
    "en/a.docx.sdlxliff": sdlxliff(),
    "sk/": b"",
    "sk/návod.docx.sdlxliff": sdlxliff(),
    "de/a.docx.sdlxliff": sdlxliff(target="Das Ventil öffnen.").replace(b'"sk"', b'"de"'),
    "Tm/memory.tmx": ONE_OF_EACH["tmx"],
}


@pytest.mark.parametrize(
    ("name", "members", "changed"),
    [
        ("job.sdlppx", TRADOS, ["sk/návod.docx.sdlxliff", "de/a.docx.sdlxliff"]),
        (
            "job.mqxlz",
            {"document.mqxliff": ONE_OF_EACH["mqxliff"], "skeleton.xml": b"<a/>"},
            ["document.mqxliff"],
        ),
        ("job.xlz", {"content.xlf": ONE_OF_EACH["xliff1"], "__MACOSX/._content.xlf": b"\0"}, ["content.xlf"]),
        ("job.zip", {"a.tmx": ONE_OF_EACH["tmx"], "a.pdf": b"%PDF"}, ["a.tmx"]),
    ],
)
def test_only_the_job_changes(tmp_path, name, members, changed):
    path = pack(tmp_path / name, members)
    assert [segment.part for segment in read(path)] == changed
    after = unpack(check_promise(path))
    assert list(after) == list(members)
    assert [member for member in members if after[member] != members[member]] == changed


def test_the_target_language_chooses_among_a_packages_languages(tmp_path):
    path = pack(tmp_path / "job.sdlrpx", TRADOS)
    assert [segment.target for segment in read(path, target_language="de")] == ["Das Ventil öffnen."]
    with pytest.raises(MtqaError, match="choose one of de, sk"):
        read(path, target_language="fr")


def test_a_name_in_a_local_code_page_keeps_its_bytes(tmp_path):
    path, name = pack(tmp_path / "job.zip", {"XXXXX.xlf": ONE_OF_EACH["xliff1"]}), "šťava".encode("cp852")
    save(path, path.read_bytes().replace(b"XXXXX", name))
    assert check_promise(path).count(name + b".xlf") == 2


@pytest.mark.parametrize(
    ("member", "data", "message"),
    [
        ("../up.txt", b"", "leads out of the zip"),
        ("C:\\up.txt", b"", "leads out of the zip"),
        ("a/" * 600 + "a", b"", "more than 1,000 characters"),
        ("inner.mqxlz", b"", "unpack it"),
        ("b.xlf", b"<xliff>\n<file></xliff>", r"job.zip.b.xlf:2"),
    ],
)
def test_a_bad_member_is_named(tmp_path, member, data, message):
    with pytest.raises(MtqaError, match=message):
        read(pack(tmp_path / "job.zip", {"a.xlf": ONE_OF_EACH["xliff1"], member: data}))


def test_the_stated_size_is_refused_before_unpacking(tmp_path):
    path = pack(tmp_path / "job.zip", {"a.xlf": ONE_OF_EACH["xliff1"], "b": b""})
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("c", b"")
        archive.getinfo("c").file_size = limits.MAX_UNPACKED_BYTES
    with pytest.raises(MtqaError, match="unpacks to more than 4,096 MB"):
        read(path)


def test_damage_is_reported(tmp_path):
    path = pack(tmp_path / "job.zip", {"a.xlf": ONE_OF_EACH["xliff1"], "b.txt": b"sound"})
    save(path, path.read_bytes().replace(b"sound", b"wrong"))
    with pytest.raises(MtqaError, match="the zip is damaged"):
        annotate(path)
    with pytest.raises(MtqaError, match="not a readable zip"):
        read(save(path, path.read_bytes()[:100]))


def test_a_scan_passes_over_a_zip_without_a_job(tmp_path):
    assert not is_supported(pack(tmp_path / "photos.zip", {"a.png": b""}))
    assert is_supported(pack(tmp_path / "job.zip", {"a.xlf": ONE_OF_EACH["xliff1"]}))


def test_a_faulty_memory_beside_the_job_stops_neither_check_nor_clean(tmp_path):
    path = pack(tmp_path / "job.zip", {"a.xlf": ONE_OF_EACH["xliff1"], "old.tmx": b"<tmx><body>&#x1F;"})
    assert b"mtqa" in unpack(check_promise(path))["a.xlf"]
