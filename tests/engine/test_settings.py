import pytest

from mtqa_plugin import MtqaError, Settings, check_files, find_settings
from tests.job_files import write_job


def settings_of(folder, text, name="mtqa.toml"):
    (folder / name).write_text(text, "utf-8")
    return find_settings(folder)


def test_the_nearest_file_above_the_folder_overrules_the_users_own(tmp_path, own_cache_and_settings):
    (own_cache_and_settings / "mtqa.toml").write_text('note-lang = "sk"\nthreshold = 0.9\nworkers = 3')
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "mtqa.toml").write_text('model = "reference"')
    (tmp_path / "a/pyproject.toml").write_text(
        "[tool.mtqa]\nbudget = \"30 %\"\ntermbases = ['terms\\sk.tbx']"
    )
    (tmp_path / "a/b/pyproject.toml").write_text("[broken")
    found = find_settings(tmp_path / "a/b")
    assert (found.note_language, found.workers, found.model) == ("sk", 3, None)
    assert (found.threshold, found.budget) == (None, 0.3)
    assert found.termbase == {"*": [tmp_path / "a/terms/sk.tbx"]}


def test_a_file_saved_by_notepad(tmp_path):
    (tmp_path / "mtqa.toml").write_bytes(
        'note_lang = "sk"\r\n[wording]\r\ncategory-any = "chybička"\r\n'.encode("utf-8-sig")
    )
    assert find_settings(tmp_path).wording == {"category-any": "chybička"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("treshold = 0.5", 'unknown key "treshold"; did you mean "threshold"'),
        ("threshold = 50", "from 0 to 1"),
        ("threshold = true", "must be a number"),
        ("[threshold]\nlexicl = 0.5", 'did you mean "lexical"'),
        ('threshold = 0.5\nbudget = "30%"', "not both"),
        ('its = "no"', "must be true or false"),
        ("disable = [1]", "must be a list of texts"),
        ('disable = ["numbers"]', 'did you mean "number"'),
        ('origin = "machin"', 'did you mean "machine"'),
        ('[wording]\nnote-likly = "x"', 'did you mean "note-likely"'),
        ('[termbases]\nsk = "a.tbx"\nmodel = "light"', "move it above"),
        ('termbases = ["C:\\Users\\a.tbx"]', "single quotes"),
        ("model = light", "line 1"),
    ],
)
def test_a_mistake_names_the_file_and_the_cure(tmp_path, text, message):
    with pytest.raises(MtqaError, match=f"mtqa.toml: .*{message}"):
        settings_of(tmp_path, text)


@pytest.mark.parametrize("key", ["scheduler", "output", "in-place", "report", "write-baseline", "encoder"])
def test_a_file_that_came_with_a_job_can_neither_send_text_nor_choose_what_is_written(tmp_path, key):
    with pytest.raises(MtqaError, match=f"--{key}"):
        settings_of(tmp_path, f'{key} = "x"')


def test_nor_can_it_name_another_computers_share(tmp_path):
    with pytest.raises(MtqaError, match="another computer"):
        settings_of(tmp_path, r"termbases = ['\\server.invalid\share\a.tbx']")


def test_termbases_by_language_join_the_common_ones(tmp_path):
    (tmp_path / "all.csv").write_text("en,sk,cs\nbrand,značka,značka\n", "utf-8")
    (tmp_path / "sk.csv").write_text("en,sk\nvalve,ventil\n", "utf-8")
    settings = settings_of(tmp_path, 'model = "light"\n[termbases]\n"*" = "all.csv"\nsk = ["sk.csv"]')
    for language in ("sk-SK", "cs", "pl"):
        write_job(tmp_path / f"jobs/{language}.xlf", [("A brand of valve.", "Typ pumpy.")], language)
    run = check_files(tmp_path / "jobs", settings=settings)
    assert {file.path.stem: file.tally.findings["term-missing"] for file in run.files} == {
        "sk-SK": 2,
        "cs": 1,
        "pl": 0,
    }
    assert any("Polish" in notice or " pl" in notice for notice in run.notices if "erm" in notice)


@pytest.mark.parametrize("written", [0.3, "0.3", "0,3", "30%", " 30 % "])
def test_shares_as_people_write_them(written):
    assert Settings(budget=written).budget == pytest.approx(0.3)
