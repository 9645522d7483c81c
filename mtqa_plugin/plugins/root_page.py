"""The server's own page: that it runs, what to paste into each tool, and a sentence to try."""

from pathlib import Path

from jinja2 import Environment

from mtqa_plugin.engine.settings import Settings
from mtqa_plugin.engine.termbases import by_language
from mtqa_plugin.engine.workers import DISTRIBUTION, installed_version
from mtqa_plugin.plugins import json_route
from mtqa_plugin.reports.html_page import asset, csp_hash


def render(settings: Settings, has_token: bool) -> tuple[str, str]:
    """The page, and the content security policy that goes with it."""
    page, own_style, own_script = (
        (Path(__file__).with_name("page") / name).read_text("utf-8")
        for name in ("page.html", "page.css", "page.js")
    )
    style, script = asset("base.css") + own_style, asset("dom.js") + own_script
    termbases = (each for group in by_language(settings.termbase).values() for each in group)
    html = (
        Environment(autoescape=True)
        .from_string(page)
        .render(
            style=style,
            script=script,
            version=installed_version(DISTRIBUTION),
            model=Path(str(settings.model or "default")).name,
            termbases=dict.fromkeys(Path(str(each)).name for each in termbases),
            source_language=settings.source_language or "en",
            target_language=settings.target_language or "sk",
            has_token=has_token,
            json_path=json_route.PATH,
        )
    )
    own = f"style-src {csp_hash(style)}; script-src {csp_hash(script)}; connect-src 'self'; img-src data:"
    return html, f"default-src 'none'; {own}; form-action 'none'; frame-ancestors 'none'"
