"""`podium jury`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from podium.cli.terminal import json_option, print_json, print_line, print_table, warn

if TYPE_CHECKING:
    from podium.jury.shapes import CurvePoint, JuryResult, Verdict

JURORS_SHOWN = 40


def _file_option(flag: str, help_text: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(flag, type=click.Path(path_type=Path), metavar="FILE", help=help_text)


@click.command()
@click.argument("candidates", required=False)
@_file_option("--answers", "Past answers (task, worker, label), from which error rates are estimated.")
@_file_option("--truth", "The right answers (task, truth). Without them, they are inferred.")
@_file_option("--retweets", "An edge list of retweets, from which error rates are assumed.")
@_file_option("--tweets", 'Tweets (user, text), whose "RT @name" chains give the retweets.')
@_file_option("--accounts", "Accounts (id, created_at, posts), from which prices are derived.")
@click.option("--budget", metavar="AMOUNT", help="The most that the jury may cost.")
@click.option("--target", metavar="RATE", help="Choose the cheapest jury with at most this error rate.")
@click.option("--max-size", type=int, help="The most jurors.")
@click.option("--method", type=click.Choice(["best", "paper"]), help="Search for the optimum, or the published greedy.")
@click.option("--voting", type=click.Choice(["majority", "weighted"]), help="One vote each, or more for the reliable.")
@click.option("--rate-column", metavar="COLUMN", help="The candidates' column of error rates.")
@click.option("--cost-column", metavar="COLUMN", help="The candidates' column of prices.")
@click.option("--must", multiple=True, metavar="GROUP", help="Ask only members of this group.")
@click.option("--must-not", multiple=True, metavar="GROUP", help="Ask no member of this group.")
@click.option("--exclude", multiple=True, metavar="ID", help="Never ask this person.")
@click.option("--direction", type=click.Choice(["author-first", "retweeter-first"]), help="The order in an edge list.")
@click.option("--ranking", type=click.Choice(["pagerank", "hits"]), help="How accounts are ranked.")
@click.option("--best-rate", metavar="RATE", help="The error rate assumed for the top account (0.1).")
@click.option("--worst-rate", metavar="RATE", help="The error rate assumed for the lowest account (0.5).")
@click.option("--seed", type=int, help="Decides which tasks are held out together.")
@click.option("--curves", is_flag=True, help="Also show the error rate against size and against budget.")
@click.option("--encoding", metavar="NAME", help="The files' text encoding, where it is not recognised.")
@click.option("--sheet", metavar="NAME", help="The sheet to read in a workbook that has several.")
@_file_option("--votes", "The jurors' votes (id, vote): also give the verdict.")
@json_option
def jury(votes: Path | None, as_json: bool, **given: Any) -> None:
    """Pick the jury least likely to be wrong.

    CANDIDATES is a table of id, error_rate and optionally cost, or any SOURCE of people.
    """
    from podium.jury.select import select_jury
    from podium.jury.sources import Reader
    from podium.jury.verdict import read_votes

    chosen = select_jury(**{key: value for key, value in given.items() if value is not None})
    result = chosen.to_dict()
    reader = Reader(given["encoding"], given["sheet"])
    verdict = chosen.verdict(read_votes(votes, reader)) if votes else None
    warn([*result["warnings"], *reader.warnings])
    if as_json:
        print_json({**result, "verdict": verdict} if verdict else result)
        return
    _print_jury(result)
    if curves := result["curves"]:
        _print_curve("Error rate by size", curves["by_size"])
        _print_curve("Error rate by budget", curves["by_budget"], [point["budget"] for point in curves["by_budget"]])
    if verdict:
        _print_verdict(verdict)


def _money(amount: float) -> str:
    return f"{amount:,.12g}"


def _error(of: "JuryResult | CurvePoint") -> str:
    exponent = of["log10_error_rate"]
    if exponent is None or exponent > -300:
        return f"{of['error_rate']:.4g}"
    return f"{10 ** (exponent % 1):.3g}e{exponent // 1:.0f}"


def _print_jury(result: "JuryResult") -> None:
    jurors = result["jurors"][:JURORS_SHOWN]
    columns = {"Juror": [juror["id"] for juror in jurors]}
    columns[">Error rate"] = [f"{juror['error_rate']:.4g}" for juror in jurors]
    if result["cost"]:
        columns[">Cost"] = [_money(juror["cost"]) for juror in jurors]
    if result["voting"] == "weighted":
        columns[">Weight"] = [f"{juror['weight']:.3f}" for juror in jurors]
    if jurors[0]["answers"] is not None:
        columns[">Past answers"] = [f"{juror['answers']:,}" for juror in jurors]
    size = len(result["jurors"])
    title = f"A jury of {size:,}, of {result['candidates']:,} candidates, by {result['voting']} vote"
    print_table(title, list(columns), zip(*columns.values(), strict=True))
    if size > JURORS_SHOWN:
        print_line(f"And {size - JURORS_SHOWN:,} more: --json lists them all, and --max-size asks for fewer.")
    rounding = f" (to within {result['rounding_error']:.2g} of itself)" if result["rounding_error"] else ""
    print_line(f"Error rate: {_error(result)}{rounding}")
    if result["cost"] or result["budget"] is not None:
        print_line(f"Cost: {_money(result['cost'])}" + (f" of {_money(result['budget'])}" if result["budget"] else ""))
    if not result["held_out"]:
        print_line("Proved the best for these rates." if result["optimal"] else "A better jury is not ruled out.")
    print_line(result["explanation"])


def _print_curve(title: str, points: "Sequence[CurvePoint]", budgets: Sequence[float] = ()) -> None:
    if points:
        print_line()
        rows = [[f"{point['size']:,}", _money(point["cost"]), _error(point)] for point in points]
        for row, budget in zip(rows, budgets, strict=False):
            row.insert(0, _money(budget))
        print_table(title, [">Budget", ">Jurors", ">Cost", ">Error rate"][not budgets :], rows)


def _print_verdict(verdict: "Verdict") -> None:
    print_line()
    rows = [[side["answer"], f"{side['votes']:,}", f"{side['weight']:.4g}"] for side in verdict["tally"]]
    print_table("Verdict", ["Answer", ">Votes", ">Weight"], rows)
    print_line(verdict["explanation"])
    if verdict["confidence"] is not None:
        print_line(f"Confidence: {min(verdict['confidence'], 0.999):.1%}{'+' * (verdict['confidence'] > 0.999)}")
