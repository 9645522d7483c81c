"""`mtqa profile`."""

from typing import Any

import click

from mtqa_plugin.cli import options
from mtqa_plugin.cli.options import PATH
from mtqa_plugin.cli.pipes import Pipes
from mtqa_plugin.cli.progress import progress_bar
from mtqa_plugin.cli.score import guard_reports, report_option, scoring_settings


@click.command("profile")
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@click.option("--no-tagger", is_flag=True, help="Count parts of speech in CoNLL-U files only (no download).")
@options.language_options
@options.encoding_option
@report_option
@options.force_option
@options.encoder_option
def command(
    files: tuple[str, ...], no_tagger: bool, reports: tuple[str, ...], force: bool, **given: Any
) -> None:
    """Describe texts side by side: sentence and word lengths, and parts of speech.

    Files are plain text with a line a sentence, bilingual files, WMT SGML or CoNLL-U.
    """
    from mtqa_plugin.reports.score_summary import profile_lines
    from mtqa_plugin.scoring.profile import profile_texts

    with Pipes() as pipes:
        paths = [pipes.inputs((path,), "stdin.txt", False)[0] for path in files]
        report_paths = [pipes.report(report) for report in reports]
        guard_reports(report_paths, [], files, force)
        settings = scoring_settings(given)
        profiles = profile_texts(paths, use_tagger=not no_tagger, settings=settings, progress=progress_bar)
        for path in report_paths:
            profiles.write(path)
        pipes.flush()
    click.echo("\n".join(profile_lines(profiles)), err=pipes.takes_stdout)
