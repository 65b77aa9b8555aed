"""What all commands print: JSON or tables on standard output, progress and warnings on standard error."""

import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import click
import orjson

from podium.progress import Progress

QUIET_SECONDS = 2

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON and nothing else.")


def printable(text: str) -> str:
    """Users' text without the control characters that would steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def print_json(result: object) -> None:
    click.echo(orjson.dumps(result, option=orjson.OPT_INDENT_2))


def print_line(text: str = "") -> None:
    click.echo(printable(text))


def warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {printable(str(warning))}", err=True)


def print_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A header that starts with ">" aligns its column to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        justify_right = header.startswith(">")
        table.add_column(Text(header.removeprefix(">")), justify="right" if justify_right else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 120)
    console.print(Text(printable(title), style="bold"), table, "", sep="\n")


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Report work that lasts: on one line that is redrawn in a terminal, else on a line every few seconds."""
    redraws = sys.stderr.isatty()
    due = time.monotonic() + QUIET_SECONDS / 2

    def show(stage: str, share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + (0.1 if redraws else QUIET_SECONDS)
            line = f"{printable(stage)}: {share:.0%}"
            click.echo(f"\r\x1b[K{line}" if redraws else line, err=True, nl=not redraws)

    try:
        yield show
    finally:
        if redraws:
            click.echo("\r\x1b[K", err=True, nl=False)
