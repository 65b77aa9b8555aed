"""A panel and its explanations, for a terminal."""

from collections.abc import Sequence

from podium.cli.terminal import print_line, print_table
from podium.selection.panel import Panel
from podium.selection.results import Distribution, NamedGroup, PanelResult, PersonExplanation, Suggestion

MISSING_SHOWN = 5
LABEL_WIDTH = 70


def print_panel(
    panel: Panel,
    answers: list[PersonExplanation],
    distributions: list[Distribution],
    suggestions: list[Suggestion] | None,
) -> None:
    result = panel.to_dict(group_limit=0)
    _print_people(result)
    if result["quotas"]:
        rows = [[q["label"], *map(_figure, (q["min"], q["actual"], q["max"], q["pool"]))] for q in result["quotas"]]
        print_table("Quotas", ["Group", ">Min", ">Panel", ">Max", ">Eligible"], rows)
    if missing := panel.missing(MISSING_SHOWN):
        rows = [[group["label"], _figure(group["size"])] for group in missing]
        print_table("Who is missing", ["Largest groups without a member", ">People"], rows)
    for each in distributions:
        rows = [[b["label"], f"{b['population_share']:.1%}", f"{b['panel_share']:.1%}"] for b in each["buckets"]]
        print_table(each["label"], ["Bucket", ">Population", ">Panel"], rows)
    if suggestions is not None:
        _print_suggestions(suggestions)
    for answer in answers:
        print_line(f"Why {'' if answer['selected'] else 'not '}{answer['name']}? {answer['message']}")
        if answer["groups"]:
            print_line(f"{'Only they are in' if answer['selected'] else 'They would add'}: {_labels(answer['groups'])}")
        print_line()
    _print_summary(result)


def _print_people(result: PanelResult) -> None:
    named = any(person["name"] != person["id"] for person in result["people"])
    rows = []
    for seat, person in enumerate(result["people"], 1):
        gain = _figure(person["gain"]) if person["seat"] == "picked" else person["seat"]
        rows.append([str(seat), person["id"], *[person["name"]] * named, gain, _labels(person["adds"], "\n")])
    title = f"{len(rows):,} of {result['eligible']:,} eligible people"
    print_table(title, [">#", "Id", *["Name"] * named, ">Gain", "Brings in"], rows)
    if result["reserves"]:
        rows = [[str(at), each["id"], *[each["name"]] * named] for at, each in enumerate(result["reserves"], 1)]
        print_table("Reserves", [">#", "Id", *["Name"] * named], rows)


def _print_suggestions(suggestions: list[Suggestion]) -> None:
    if not suggestions:
        print_line("No change of feedback was found that covers a missing group.\n")
        return
    rows = [
        [
            each["message"],
            _figure(len(each["joined"])),
            f"+{each['groups_gained']:,} −{each['groups_lost']:,}",
            _figure(each["score_change"]),
        ]
        for each in suggestions
    ]
    print_table("Suggestions", ["Change", ">New people", ">Groups", ">Score"], rows)


def _print_summary(result: PanelResult) -> None:
    top, everything = result["top_coverage"], result["coverage"]
    among_top = f", and {top['covered']} of the top {top['total']}" if top["total"] < everything["total"] else ""
    print_line(f"Covers {everything['covered']:,} of {everything['total']:,} groups{among_top}.")
    if result["score"] is not None:
        first = f", priority score {_figure(result['priority_score'])}" if result["priority_score"] else ""
        print_line(f"Score {_figure(result['score'])}{first}.")
    if result["optimal"]:
        print_line("No panel is better: proved.")
    elif result["bound"]:
        name, reached = ("priority ", result["priority_score"]) if result["priority_score"] else ("", result["score"])
        share = int(1000 * (reached or 0) / result["bound"]) / 10
        print_line(f"That is at least {share}% of the best {name}score, which is at most {_figure(result['bound'])}.")
    print_line(f"Drift from the population {result['drift']:.1%}.")


def _labels(groups: Sequence[NamedGroup], separator: str = "; ") -> str:
    """A long question gives way in the middle, so that its answer stays."""
    labels, half = [group["label"] for group in groups], LABEL_WIDTH // 2
    return separator.join(f"{text[: half - 1]}…{text[-half:]}" if len(text) > LABEL_WIDTH else text for text in labels)


def _figure(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):,}"
