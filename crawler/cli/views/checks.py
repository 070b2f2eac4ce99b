"""What `doctor` found."""

from rich.table import Column, Table
from rich.text import Text

from crawler.cli.views import words
from crawler.cli.views.console import Lines
from crawler.models.status import Check
from crawler.util.text import plural, printable


def report(checks: list[Check]) -> Lines:
    table = Table.grid(Column(), Column(no_wrap=True), Column(overflow="fold"), padding=(0, 1))
    for check in checks:
        text = Text(printable(check.detail), "red" if check.status == "failed" else "")
        if check.remedy:
            text.append(f"\n{printable(check.remedy)}", "dim" if check.status == "ok" else "yellow")
        table.add_row(words.mark(check.status), Text(printable(check.name), "bold"), text)
    yield table
    failed, warned = (sum(c.status == status for c in checks) for status in ("failed", "warning"))
    found = [plural(failed, "problem")] * bool(failed) + [plural(warned, "warning")] * bool(warned)
    yield f"\n{', '.join(found) or 'All is well'}."
