"""Reading, fixing and checking again, on file:// in both browsers."""

from dataclasses import replace
from pathlib import Path

import pytest

from mtqa_plugin import check_file, check_segments
from mtqa_plugin.reports.results import FileResult, RunResult
from mtqa_plugin.segment import Finding, Segment, Tag
from tests.reports.browser import printed
from tests.reports.runs import FORBIDDEN, NUMBER, run_of, scored, skipped, small_job

SAMPLES = Path(__file__).parents[2] / "sample_files"


@pytest.fixture
def show(new_tab, report):
    def show(run):
        page = new_tab()
        page.goto(report(".html", run).as_uri())
        return page

    return show


def texts(page, selector):
    return page.evaluate(f'[...document.querySelectorAll("{selector}")].map((node) => node.textContent)')


def ids(page, rows=".segment"):
    return texts(page, f"{rows} .place > :first-child")


def place(page):
    return page.evaluate('document.activeElement.querySelector(":scope > .place > *")?.textContent')


def numbered(count, **fields):
    """In reading order, and all flagged."""
    return [
        scored(str(n), f"Text {n}.", f"Veta {n}.", 0.99 - 0.9 * n / count, flagged=True, **fields)
        for n in range(count)
    ]


def two_files(first, second):
    return RunResult([FileResult(Path("in/app/job.xlf"), first), FileResult(Path("in/web/job.xlf"), second)])


def test_ticks_stay_on_unchanged_segments_after_a_new_check(show):
    job = numbered(5)
    page = show(two_files(job, job))
    page.select_option("#part", "0")
    page.keyboard.type("jxxxx")
    page.close()
    fixed = replace(job[0], segment=replace(job[0].segment, target="Opravená veta."))
    with_new_finding = replace(job[1], findings=(NUMBER,))
    page = show(two_files([fixed, with_new_finding, replace(job[2], flagged=False), *job[3:]], job))
    assert ids(page, ".done") == ["2", "3"]
    page.select_option("#part", "1")
    assert ids(page, ".done") == []


def test_the_line_the_file_and_the_place_come_back(show):
    run = two_files(numbered(3), numbered(400))
    page = show(run)
    page.select_option("#part", "1")
    page.fill("#line", "700")
    page.fill("#search", "veta 300")
    page.click(".segment input")
    page.keyboard.press("Escape")
    page.select_option("#part", "1")
    page.fill("#search", "veta 301")
    page.click(".segment .target")
    page.close()
    for page in show(run), show(run):
        assert page.text_content("#words-left") == "698"
        assert page.evaluate('$("part").selectedOptions[0].text') == "web/job.xlf (en to sk)"
        assert place(page) == "301"
        assert page.evaluate("document.activeElement.getBoundingClientRect().bottom < innerHeight")
    page.reload()
    assert (page.text_content("#words-left"), place(page)) == ("698", "301")
    page.keyboard.type("k" * 62)
    assert place(page) == "239"
    other_job = show(two_files(numbered(3), numbered(9)))
    assert (other_job.text_content("#words-left"), place(other_job)) == ("24", None)


def test_two_tabs_keep_each_others_ticks(show):
    run = run_of(*numbered(4))
    first, second = show(run), show(run)
    for page, row in (first, 1), (second, 3), (first, 4):
        page.bring_to_front()
        page.click(f".segment:nth-child({row}) input")
    assert ids(show(run), ".done") == ids(first, ".done") == ["0", "2", "3"]


def test_escape_and_the_line_keep_the_keyboards_place(show):
    page = show(run_of(*numbered(300)))
    page.select_option("#show", "above")
    page.keyboard.type("jjjl")
    assert (place(page), ids(page)) == ("2", ["0", "1", "2"])
    page.keyboard.press("Escape")
    assert (place(page), page.text_content("#count")) == ("2", "300 of 300 segments")
    page.keyboard.type("/nowhere")
    page.keyboard.press("Escape")
    assert place(page) == "2"
    page.keyboard.type("/veta 250")
    for key in "Enter", "Escape", "j":
        page.keyboard.press(key)
    assert place(page) == "251"


def test_the_file_is_a_filter_like_the_others(show):
    first = [scored("a", findings=(NUMBER,)), scored("b")]
    page = show(two_files(first, [scored("c", findings=(NUMBER,)), scored("d", findings=(FORBIDDEN,))]))
    assert texts(page, ".place > :last-child")[:2] == ["app/job.xlf, sk", "web/job.xlf, sk"]
    page.click("[data-value=number]")
    page.select_option("#part", "1")
    assert ids(page) == ["c"]
    page.click("[data-value=term-forbidden]")
    page.select_option("#part", "0")
    assert (ids(page), texts(page, "#kinds [aria-pressed=true]")) == ([], ["term-forbidden 0"])
    page.click("#clear")
    assert sorted(ids(page)) == ["a", "b", "c", "d"]


def test_each_tag_has_a_marker_and_the_faulty_one_is_marked(show):
    cases = {
        ("Copy  to .", "Kopírujte  do ."): ([(5, "1"), (9, "2")], [(10, "1")]),
        ("OneTwo", "JedenDva"): ([(3, "1", "<br/>")], [(5, "1", "<br/>")]),
        ("Press it.", "Stlačte <b>to."): ([], []),
    }
    segments = []
    for pair, sides in cases.items():
        source, target = (tuple(Tag(at, "empty", *rest) for at, *rest in side) for side in sides)
        segments.append(Segment(*pair, "en", "sk", source_tags=source, target_tags=target))
    page = show(run_of(*check_segments(segments, model="none")))
    page.select_option("#sort", "document")
    assert texts(page, ".text")[:4] == [
        "Copy <1/> to <2/>.",
        "Kopírujte <1/> do .",
        "One<br/>Two",
        "Jeden<br/>Dva",
    ]
    assert texts(page, ".tag.faulty") == ["<2/>"]
    assert texts(page, ".target mark") == ["<b>"]


def test_the_first_words_read_hold_the_most_errors(show):
    long = [scored(f"long{n}", target="slovo " * 20, risk=0.9, flagged=True) for n in range(5)]
    page = show(run_of(*long, *(scored(f"short{n}", risk=0.4) for n in range(20))))
    page.fill("#line", "40")
    summary = "(29% of the words) should find 64% of the 12.5 expected errors. That leaves out 5 flagged"
    assert summary in page.text_content("#reading-summary")
    page.select_option("#order", "flags")
    page.click("#reset-line")
    assert ids(page, ".segment:not(.below)") == [f"long{n}" for n in range(5)]


def test_a_repeated_slip_flags_only_its_first_segment(show):
    later = scored("2", findings=(replace(NUMBER, folded=True),), flagged=False)
    page = show(run_of(scored("1", findings=(NUMBER,)), later, scored("3", risk=0.3)))
    assert (ids(page), ids(page, ".flagged"), ids(page, ".below")) == (["1", "3", "2"], ["1"], ["3", "2"])


def test_search_forgives_what_is_hard_to_type_and_marks_its_hits(show):
    searches = {"lodz": "Łódź", "STRASSE": "Straße", "🔧 c": "🔧 C\u030c", "كتب": "كَتَبَ", "שלום": "שָׁלוֹם"}
    searches |= {"οδος": "ΟΔΌΣ", "don't (1": "don’t\u00a0 (1", "istanbul": "İstanbul"}
    page = show(run_of(*(scored(str(n), target=f"ß {word} x") for n, word in enumerate(searches.values()))))
    for typed, found in searches.items():
        page.fill("#search", typed)
        assert texts(page, ".hit") == [found]


def test_the_reason_the_fix_and_untranslated_segments_need_no_click(show):
    fix = Finding("term-forbidden", "major", "forbidden", 0, 3, replacements=("ventil",))
    doubted = scored("2", risk=0.8, flagged=True, doubted=("any",))
    near = small_job().files[0].assessments[3]
    page = show(run_of(skipped("0", "not-translated"), scored("1", findings=(fix,)), doubted, near))
    assert [text.replace("\u2068", "").replace("\u2069", "") for text in texts(page, ".remarks > li")] == [
        "term-forbidden · major forbidden → write ventil",
        "Likely error 80% no word stands out: read it against the source",
        "Agreement, tense 20% near “bol odoslaný”",
        "Meaning, wording 20%",
        "not translated",
    ]
    page.click("#show-untranslated")
    assert ids(page) == ["0"]


def test_a_termbase_that_lacks_a_language_is_a_visible_warning(show, tmp_path):
    job = tmp_path / "job.csv"
    job.write_text("en,sk,pl\nClose the valve.,Zatvorte ventil.,Zamknij zawór.\n", encoding="utf-8")
    page = show(small_job())
    check_file(job, termbase=SAMPLES / "terms.tbx", model="none", report=[tmp_path / "report.html"])
    assert page.text_content("#cautions > :last-child") == "Not checked: bad.xlf:3: not well-formed"
    page.reload()
    assert "Terms were not checked for" in page.evaluate('$("cautions").innerText')


def test_a_full_store_drops_old_ticks_and_a_refusal_is_said(show):
    page = show(run_of(*numbered(3)))
    fill = """((key) => {
        for (let size = 1 << 20, n = 0; size; n++)
            if (!storage.set(key + n, [1, "x".repeat(size)])) size >>= 1;
    })"""
    assert not page.is_visible("#cautions")
    page.evaluate(f"{fill}('read:old')")
    page.keyboard.type("jx")
    assert not page.is_visible("#cautions")
    page.evaluate("localStorage.clear()")
    page.evaluate(f"{fill}('another page')")
    page.keyboard.type("x")
    assert page.is_visible("#no-storage")
    assert page.evaluate("document.querySelectorAll('.done').length") >= 1


def test_printing_takes_the_rows_that_were_never_scrolled_to(show):
    page = show(run_of(*numbered(130)))
    text = printed(page)
    assert all(f"Veta {n}." in text for n in range(130))
    assert "summed probabilities" in text
    assert "Only the first" not in text


def test_a_print_that_is_cut_says_so(show):
    page = show(run_of(*numbered(2001)))
    page.evaluate('dispatchEvent(new Event("beforeprint"))')
    assert page.text_content(".print-limit").startswith("Only the first 2,000 of 2,001 segments are printed.")
    page.evaluate('dispatchEvent(new Event("afterprint"))')
    assert len(ids(page)) == 60
