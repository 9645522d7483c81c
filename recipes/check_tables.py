"""Write the checks into the manual's table and the report's schema: python -m recipes.check_tables"""

import json
import re
from pathlib import Path

from mtqa_plugin.checks.registry import built_in

ROOT = Path(__file__).parents[1]
HEAD = "| Check | Severity | ITS type | Finding |\n|---|---|---|---|\n"


def refreshed() -> dict[Path, str]:
    """The text that each file with a list of the checks should have."""
    rows = (f"| `{c.id}` | {c.severity} | {c.its_type} | {c.description} |\n" for c in built_in().values())
    lists = {
        re.escape(HEAD) + r"(\|.*\n)*": HEAD + "".join(rows),
        r'"examples": \["term-missing".*\]': f'"examples": {json.dumps(list(built_in()))}',
    }
    return {
        path: re.sub(pattern, current.replace("\\", r"\\"), text)
        for path in (*ROOT.glob("docs/*.md"), ROOT / "schemas/report.schema.json")
        for text in [path.read_text("utf-8")]
        for pattern, current in lists.items()
        if re.search(pattern, text)
    }


if __name__ == "__main__":
    for path, text in refreshed().items():
        path.write_text(text, "utf-8", newline="\n")
