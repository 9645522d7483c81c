"""Random sequences of check, edit, convert and clean, over all formats, lose no edit and pass no note."""

import io
import random
import re
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from mtqa_plugin import MtqaError, check_file, clean_file, convert_file
from tests.job_files import LIGHT, SOUND, WRONG_NUMBER, write_job

WRITTEN = [".xlf", ".xlf2", ".tmx", ".po", ".csv", ".tsv", ".xlsx", ".jsonl", ".txt"]
SUFFIXES = [*WRITTEN, ".sdlxliff", ".mqxliff", ".zip"]
FOLDERS = ["in", "out", "final"]
STEPS = 40
# Not mtqa's own search, which is what is being tested.
OURS = re.compile(rb"mtqa: |mtqa[-_](scores|note|risk)|flagged")
# An edit goes into a translation, or into one of our notes.
PLACES = [re.compile(rb"(?<=ventil)(?=[ .])"), re.compile(rb"(?<=[0-9a-f]{6}\])")]


def unpacked(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def type_into(path, place, word):
    """Change nothing else, a zip's comment included."""
    data = path.read_bytes()
    if not zipfile.is_zipfile(path):
        path.write_bytes(place.sub(b" " + word, data, count=1))
        return
    with zipfile.ZipFile(io.BytesIO(data)) as before, zipfile.ZipFile(path, "w") as after:
        after.comment = before.comment
        for member in before.infolist():
            after.writestr(member, place.sub(b" " + word, before.read(member), count=1))


class Desk:
    """A translator's files, and what must hold for them."""

    def __init__(self, suffixes, chance, cache):
        self.suffixes, self.chance, self.cache = suffixes, chance, cache
        self.edits = []  # The words that a person typed.
        self.copies = set()  # Annotated copies that nobody has touched, which must stay replaceable.

    def files(self):
        return sorted(path for folder in FOLDERS for path in Path(folder).glob("job.*"))

    def any_file(self):
        return self.chance.choice(self.files())

    def attempt(self, write, path, suffix):
        output = Path(self.chance.choice(FOLDERS), f"job{suffix}")
        try:
            write(output, {"in_place": True} if output == path else {"output": output})
        except MtqaError as error:
            assert re.search("--force|over an input", str(error))
            assert write.__name__ == "convert" or output not in self.copies
            return None
        self.copies.discard(output)
        return output

    def check(self):
        def check(_, where):
            check_file(path, **where, **LIGHT, its=self.chance.random() < 0.3)

        path, others = self.any_file(), set(self.files()) - self.copies
        if (output := self.attempt(check, path, path.suffix)) not in (None, *others):
            self.copies |= {output} if OURS.search(unpacked(output)) else set()

    def clean(self):
        def clean(_, where):
            clean_file(path, **where)

        path = self.any_file()
        assert bool(clean_file(path)) == bool(OURS.search(unpacked(path)))
        if output := self.attempt(clean, path, path.suffix):
            assert not OURS.search(unpacked(output))
            assert all(word in unpacked(output) for word in self.edits if word in unpacked(path))

    def convert(self):
        def convert(output, _):
            convert_file(path, output, source_language="en", target_language="sk")

        path = self.any_file()
        self.attempt(convert, path, self.chance.choice([each for each in self.suffixes if each in WRITTEN]))

    def edit(self):
        path, word = self.any_file(), b"slovo%06d" % self.chance.randrange(10**6)
        type_into(path, self.chance.choice(PLACES), word)
        if word in unpacked(path):
            self.edits.append(word)
        self.copies.discard(path)

    def move_to_a_new_machine(self):
        with suppress(FileNotFoundError):
            shutil.rmtree(self.cache / "written")


def start_job(suffix, samples):
    job, seed = Path("in", f"job{suffix}"), write_job(Path("seed.xlf"), [SOUND, WRONG_NUMBER])
    job.parent.mkdir(exist_ok=True)
    if suffix in WRITTEN:
        convert_file(seed, job)
    elif suffix == ".zip":
        with zipfile.ZipFile(job, "w") as archive:
            archive.write(seed)
    else:
        shutil.copy(samples / job.name, job)


@pytest.mark.parametrize("seed", range(len(SUFFIXES)))
def test_no_edit_is_lost_and_no_note_passes(seed, samples, own_cache_and_settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chance, own = random.Random(seed), SUFFIXES[seed % len(SUFFIXES)]
    desk = Desk(
        [own, chance.choice([each for each in WRITTEN if each != own])], chance, own_cache_and_settings
    )
    start_job(own, samples)
    steps = [desk.check, desk.edit, desk.clean, desk.convert, desk.move_to_a_new_machine]
    for step in chance.choices(steps, [5, 3, 3, 2, 2], k=STEPS):
        step()
        on_desk = b"".join(map(unpacked, desk.files()))
        assert [word for word in desk.edits if word not in on_desk] == [], f"{step.__name__} lost an edit"
    assert not list(Path().rglob(".*"))
