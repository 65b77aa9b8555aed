"""The publications' claims, each with the test that decides it. Verdicts and figures come from the studies alone."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from scipy.stats import spearmanr

from benchmarks.experiments.studies import Study
from benchmarks.experiments.verdicts import Finding, Verdict, judged
from podium.evaluation.results import OpinionScores

RIVALS = ("random", "clustering", "distance")
PAPER_METRICS = ("score", "top_k_coverage", "intersected_coverage", "distribution_similarity")
PLACES = ("1st", "2nd", "3rd", "4th")
DISSIMILARITY = ("rating_similarity", "rating_variance")


def lead(study: Study, metric: str) -> float:
    """Podium over the best of the paper's baselines, relatively."""
    return study.mean("podium", metric) / max(study.mean(rival, metric) for rival in RIVALS) - 1


def intrinsic(studies: Sequence[Study]) -> list[Verdict]:
    def least_lead(*metrics: str, needed: float = 0) -> Callable[[Study], Finding]:
        return lambda study: Finding((least := min(lead(study, each) for each in metrics)) >= needed, least)

    def distance_is_last(study: Study) -> Finding:
        others = min(study.mean(method, "intersected_coverage") for method in ("podium", "random", "clustering"))
        return Finding((gap := study.mean("distance", "intersected_coverage") / others - 1) < 0, gap)

    def above_guarantee(study: Study) -> Finding:
        return Finding((ratio := study.line("approximation", "ratio")[-1]["low"]) >= 0.9, ratio)

    def near_optimal(study: Study) -> Finding:
        return Finding((ratio := study.means("approximation", "ratio")[-1]) >= 0.99, ratio)

    def gaps_close(study: Study) -> Finding:
        improves = all(a <= b for metric in PAPER_METRICS for a, b in pairwise(study.means("sizes", metric)))
        best = np.max([study.means("sizes", "score", rival.title()) for rival in RIVALS], axis=0)
        leads = dict(zip(study.chart("sizes", "score")["x"], study.means("sizes", "score") / best - 1, strict=True))
        return Finding(improves and 0 <= leads[32] < leads[8], leads[32])

    def random_beats_clustering(study: Study) -> Finding:
        wins = sum(study.mean("random", metric) > study.mean("clustering", metric) for metric in PAPER_METRICS)
        return Finding(wins >= 3, wins)

    def distance_shares_little(study: Study) -> Finding:
        return Finding((share := study.overlaps["distance"] / study.overlaps["podium"]) <= 0.2, share)

    rank = spearmanr([study.result["groups"] for study in studies], [lead(study, "score") for study in studies])
    measured = f"correlation {rank.statistic:+.2f}, p = {rank.pvalue:.2f}"
    fewer = {"the data sets together": Finding(bool(rank.statistic < 0) if rank.pvalue < 0.05 else None, measured)}
    tests = [
        (
            "Podium beats the alternatives in every metric",
            "No baseline is ahead in any of the paper's four metrics",
            least_lead(*PAPER_METRICS),
            "smallest lead: {:+.1%}",
        ),
        ("Podium has the best total score", "No baseline is ahead in it", least_lead("score"), "lead: {:+.1%}"),
        (
            "The gap in total score is large",
            "A lead of 5% or more",
            least_lead("score", needed=0.05),
            "lead: {:+.1%}",
        ),
        (
            "Podium covers the largest groups, complex ones too",
            "No baseline is ahead in top-200 or intersected coverage",
            least_lead("top_k_coverage", "intersected_coverage"),
            "smaller lead: {:+.1%}",
        ),
        (
            "Podium's distribution similarity is high",
            "No baseline is ahead in it",
            least_lead("distribution_similarity"),
            "lead: {:+.1%}",
        ),
        (
            "Podium's score is far above the guaranteed 0.63 of the optimum",
            "For 5 of 40 people, the 5th percentile is 0.9 or more",
            above_guarantee,
            "5th percentile: {:.3f}",
        ),
        (
            "Podium is as near the optimum as 0.998, for 5 of 40 people",
            "A mean of 0.99 or more",
            near_optimal,
            "share of the optimum: {:.3f}",
        ),
        (
            "With more seats all metrics improve and the gaps narrow",
            "None of Podium's four ever falls, and its lead in score is smaller at 32 seats than at 8",
            gaps_close,
            "lead at 32: {:+.1%}",
        ),
        (
            "Distance covers complex groups poorly",
            "It is last in intersected coverage",
            distance_is_last,
            "against the lowest other: {:+.0%}",
        ),
        (
            "Members picked by distance share few groups: 2, against tens",
            "At most a fifth of what Podium's share",
            distance_shares_little,
            "against Podium's: {:.0%}",
        ),
        (
            "Clustering is worse than random in almost every metric",
            "In three or more of the four",
            random_beats_clustering,
            "metrics in which it is: {:g}",
        ),
    ]
    return [
        *(judged(claim, test, studies, find, shown) for claim, test, find, shown in tests),
        Verdict(
            "Podium's lead is larger where there are fewer groups",
            "Spearman's correlation of groups and lead in score is below 0",
            fewer,
            measured,
        ),
    ]


def customisation(studies: Sequence[Study]) -> list[Verdict]:
    def each_step_costs(study: Study) -> Finding:
        falls = [a > b for metric in PAPER_METRICS for a, b in pairwise(study.means("customisation", metric))]
        return Finding(all(falls), float(np.mean(falls)))

    def costs_little(study: Study) -> Finding:
        lines = [study.means("customisation", metric) for metric in PAPER_METRICS]
        return Finding((worst := min(min(line[1:]) / line[0] - 1 for line in lines)) > -0.1, worst)

    def fewer_are_covered(study: Study) -> Finding:
        line = study.means("customisation", "feedback_coverage", "With priority")
        return Finding(all(a > b for a, b in pairwise(line)), line[-1] / line[0] - 1)

    tests = [
        (
            "Every metric falls with each larger set of priority groups",
            "All four fall at every step",
            each_step_costs,
            "steps that fall: {:.0%}",
        ),
        ("The fall is slight", "None of the four loses 10%", costs_little, "largest loss: {:+.1%}"),
        (
            "The more priority groups, the smaller the share covered",
            "It falls at every step",
            fewer_are_covered,
            "from fewest to most: {:+.0%}",
        ),
    ]
    return [judged(claim, test, studies, find, shown) for claim, test, find, shown in tests]


def opinions(studies: Sequence[Study]) -> list[Verdict]:
    def scores(study: Study) -> dict[str, OpinionScores]:
        assert study.result["opinions"]
        return study.result["opinions"]["methods"]

    def places(study: Study, method: str, among: Sequence[str] = ("podium", *RIVALS)) -> dict[str, int]:
        own = scores(study)
        return {
            metric: 1 + sum(own[other]["spread"][metric]["mean"] > spread["mean"] for other in among)
            for metric, spread in own[method]["spread"].items()
        }

    def placed(
        method: str, holds: Callable[[str, int], bool], among: Sequence[str] = ("podium", *RIVALS)
    ) -> Callable[[Study], Finding]:
        def find(study: Study) -> Finding:
            found = places(study, method, among)
            listed = ", ".join(f"{PLACES[place - 1]} in {_short(metric)}" for metric, place in found.items())
            return Finding(all(holds(*each) for each in found.items()), listed)

        return find

    def ahead(rivals: Sequence[str], counts: Callable[[str], bool]) -> Callable[[Study], Finding]:
        def find(study: Study) -> Finding:
            own = scores(study)
            leads = [
                (metric, rival, lead)
                for rival in rivals
                for metric, lead in own[rival]["podium_lead"].items()
                if counts(metric)
            ]
            metric, rival, least = min(
                leads, key=lambda each: each[2]["low"] / own["podium"]["spread"][each[0]]["mean"]
            )
            behind = any(lead["high"] < 0 for *_, lead in leads)
            holds = False if behind else all(lead["low"] > 0 for *_, lead in leads) or None
            interval = f"{least['mean']:+.3f} ({least['low']:+.3f} to {least['high']:+.3f})"
            return Finding(holds, f"weakest lead {interval}, in {_short(metric)} over {rival}")

        return find

    tests = [
        (
            "Podium is best in every opinion metric but variance",
            "Each lead's 95% interval is above 0",
            ahead(RIVALS, lambda metric: metric != "rating_variance"),
        ),
        (
            "Diverse people give diverse opinions",
            "Each lead over random has its interval above 0",
            ahead(["random"], lambda _: True),
        ),
        (
            "Podium balances dissimilar and representative opinions",
            "Its mean is first or second of the four methods' in every metric",
            placed("podium", lambda _, place: place <= 2),
        ),
        (
            "Distance is Podium's strongest competitor",
            "Its mean is first of the three baselines' in every metric",
            placed("distance", lambda _, place: place == 1, RIVALS),
        ),
        (
            "Random is third on ratings, and worst on topics",
            "Its means are in those places",
            placed("random", lambda metric, place: place == (3 if metric in DISSIMILARITY else 4)),
        ),
        (
            "Clustering is the opposite of random",
            "Of the two, it is second on ratings and first on topics",
            placed(
                "clustering", lambda metric, place: (place == 2) == (metric in DISSIMILARITY), ("clustering", "random")
            ),
        ),
    ]
    return [judged(claim, test, studies, find) for claim, test, find in tests]


def _short(metric: str) -> str:
    return metric.removeprefix("rating_").replace("topic_coverage", "topics")


def juries(study: Study) -> list[Verdict]:
    def lines(key: str) -> list[list[float]]:
        return [study.means("jury", key, label) for label in study.chart("jury", key)["series"]]

    def turning_point(_: Study) -> Finding:
        sizes = [dict(zip(study.chart("jury", "best_size")["x"], line, strict=True)) for line in lines("best_size")]
        shares = [size[0.6] / size[0.4] for size in sizes]
        return Finding(max(shares) < 0.5, f"at 0.6 it is {min(shares):.0%} to {max(shares):.0%} of its size at 0.4")

    def money_helps(_: Study) -> Finding:
        rising = [a < b for line in lines("cost") for a, b in pairwise(line)]
        falling = [a > b for line in lines("error") for a, b in pairwise(line)]
        counted = f"cost rises in {sum(rising)} of {len(rising)} steps, error falls in {sum(falling)}"
        return Finding(all(rising + falling), counted)

    def greedy_is_good(_: Study) -> Finding:
        ratios = np.divide(*lines("greedy_error"))
        return Finding(max(ratios) <= 1.1, f"{min(ratios):.2f} to {max(ratios):.2f} times the optimum's errors")

    tests = [
        (
            "The best jury turns small once the mean error rate passes 0.5",
            "It more than halves from 0.4 to 0.6",
            turning_point,
        ),
        ("A larger budget costs more and errs less", "At every step", money_helps),
        (
            "The greedy jury's error rate is close to the optimum's",
            "At most 10% more errors, at every budget",
            greedy_is_good,
        ),
    ]
    return [judged(claim, test, [study], find) for claim, test, find in tests]
