from mtqa_plugin.reports.statistics.report import Report
from mtqa_plugin.reports.statistics.tables import FigureTable
from mtqa_plugin.reports.statistics.writing import write_statistics
from tests.reports.browser import printed


def test_a_wide_table_that_starts_closed_is_printed_whole(new_tab, tmp_path):
    cells = {f"column_{n}": 1000 + n + 0.1234 for n in range(30)}
    table = FigureTable("wide", "Wide", rows=[{"outcome": "compound", **cells}])
    write_statistics(tmp_path / "page.html", Report("Evaluation", tables=[table]))
    page = new_tab()
    page.goto((tmp_path / "page.html").as_uri())
    text = printed(page)
    assert all(f"1,{n:03}.12" in text for n in range(30))
    assert text.count("Clause links") == 3
