import numpy as np
import polars as pl
import pytest
from scipy.stats import betabinom, binomtest

from benchmarks.jury import half_splits
from podium import PodiumError, select_jury
from podium.jury import held_out, sizing
from podium.jury.history import read_history
from podium.jury.sources import Reader
from tests.jury.reference import crowd, history, listed

RATES = np.linspace(0.12, 0.42, 21)


def unseen_error(jury, errs):
    weights = np.array([juror["weight"] for juror in jury.jurors])
    return np.mean((2 * errs[:, [int(juror[1:]) for juror in jury.ids]] - 1) @ weights > 0)


def test_three_right_answers_do_not_make_a_perfect_juror():
    assert select_jury(**history(np.zeros((3, 1), bool))).error_rate == 0.2
    inputs = history(crowd([0.05, 0.2, 0.3, 0.4], 200))
    inputs["answers"] += [{"task": task, "worker": "new", "label": task % 2} for task in range(3)]
    known = read_history(inputs["answers"], inputs["truth"], Reader())
    rates = dict(zip(known.ids, known.rates(), strict=True))
    assert rates["j00000"] < 0.1 < rates["new"] < 0.25


def test_dawid_skene_recovers_the_rates_without_the_truth():
    rates = [0.05, 0.1, 0.3, 0.4, 0.45, 0.5, 0.8]
    answers = history(crowd(rates, 1500))["answers"]
    assert read_history(answers, None, Reader()).rates() == pytest.approx(rates, abs=0.04)
    result = select_jury(answers=answers).to_dict()
    assert result["held_out"]["truth"] == "inferred"
    assert "Dawid-Skene" in result["explanation"]


@pytest.mark.parametrize("voting", ["majority", "weighted"])
def test_the_reported_error_holds_up_when_jurors_err_together(voting):
    reported, formula, made, covered = [], [], [], 0
    for seed in range(20):
        errs = crowd(RATES, 4150, correlation=0.35, seed=seed)
        jury = select_jury(**history(errs[:150]), voting=voting)
        measured = jury.to_dict()["held_out"]
        assert (jury.basis, jury.optimal, measured["tasks"]) == ("held_out", False, 150)
        reported.append(jury.error_rate)
        formula.append(measured["independent_error_rate"])
        made.append(unseen_error(jury, errs[150:]))
        covered += measured["low"] <= made[-1] <= measured["high"]
    assert np.mean(reported) == pytest.approx(np.mean(made), rel=0.2)
    assert np.mean(formula) < np.mean(made) / 2
    assert covered >= 17


def test_choosing_among_coins_does_not_flatter_the_error():
    errors = [select_jury(**history(crowd([0.5] * 60, 40, seed=seed))).error_rate for seed in range(20)]
    assert np.mean(errors) == pytest.approx(0.5, abs=0.05)


def test_independent_jurors_get_a_large_jury_and_copies_a_small_one():
    assert len(select_jury(**history(crowd([0.3] * 21, 300))).ids) >= 19
    assert len(select_jury(**history(crowd(RATES, 300, correlation=0.9))).ids) <= 3


def test_the_model_of_correlated_votes_is_the_beta_binomial():
    chances, margins, tasks = betabinom.pmf(range(8), 7, 2, 5), 1 - 2 * np.arange(8) / 7, 1e9
    sums = tasks * np.array([1, 0, chances @ margins, chances @ margins**2, 7])
    assert np.exp(sizing.modelled_log_errors(sums[None, None])[0, 0]) == pytest.approx(betabinom.sf(3, 7, 2, 5))


def test_the_interval_is_wilsons():
    expected = binomtest(7, 54).proportion_ci(method="wilson")
    assert held_out.Measured(np.arange(3), 54, 7).interval == pytest.approx(expected, rel=1e-4)


def test_jurors_who_share_too_few_tasks_are_said_to_be_taken_for_independent():
    inputs = history(crowd(RATES, 200))
    inputs["answers"] = inputs["answers"][::4]
    result = select_jury(**inputs).to_dict()
    assert (result["basis"], result["held_out"]) == ("independent", None)
    assert "assuming that jurors err independently" in result["explanation"]


def test_a_few_missing_answers_do_not_prevent_measuring():
    inputs = history(crowd(RATES, 100))
    del inputs["answers"][::20]
    assert select_jury(**inputs).basis == "held_out"


@pytest.mark.parametrize("method", ["best", "paper"])
def test_prices_budgets_and_curves_with_a_history(method):
    inputs, candidates = history(crowd(RATES, 100, correlation=0.1)), listed(RATES, 21 - np.arange(21))[1:]
    jury = select_jury(candidates, **inputs, budget=60, method=method)
    assert (jury.basis, jury.cost <= 60, "j00000" in jury.ids) == ("held_out", True, False)
    curves = jury.curves()
    assert {point["basis"] for point in curves["by_size"] + curves["by_budget"]} == {"held_out"}
    assert [point["error_rate"] for point in curves["by_budget"] if point["budget"] == 60] == [jury.error_rate]


@pytest.mark.parametrize("costs", [None, np.ones(21)])
def test_a_target_is_met_on_held_out_tasks(costs):
    inputs = {"candidates": listed([0.3] * 21, costs), **history(crowd([0.3] * 21, 400))}
    jury = select_jury(**inputs, target=0.15)
    assert (jury.basis, jury.error_rate <= 0.15) == ("held_out", True)
    assert 3 < len(jury.ids) < 13
    with pytest.raises(PodiumError, match="No jury was found"):
        select_jury(**inputs, target=0.001)


def test_order_spelling_repeats_and_blanks_change_nothing():
    inputs = history(crowd(RATES[:5], 40))
    untidy = [
        {**row, "label": [["No", "no "], ["YES", "yes"]][row["label"]][at % 2]}
        for at, row in enumerate(inputs["answers"])
    ]
    untidy = [*untidy[::-1], untidy[0], {"task": 0, "worker": "idle", "label": None}]
    truth = [{"question": f"{row['task']}.0", "gold": ["no", "Yes"][row["truth"]]} for row in inputs["truth"]]
    assert select_jury(answers=untidy, truth=truth).to_dict() == select_jury(**inputs).to_dict()


def test_workers_who_differ_only_in_case_are_pointed_out():
    answers = [{"task": 1, "worker": worker, "label": 1} for worker in ("Ann", "ann", "bo")]
    assert "differ only in case, such as 'Ann'" in select_jury(answers=answers).warnings[0]


@pytest.mark.parametrize(
    ("answers", "truth", "message"),
    [
        ([(1, "a", "x"), (2, "a", "y"), (3, "a", "z")], None, "two labels, but there are 3.*'x', 'y', 'z'"),
        ([(1, "a", "yes"), (2, "a", "no")], [(1, "spam")], "two labels, but there are 3"),
        ([(1, "a", "x"), (1, "a", "y")], None, "row 2.*contradicts an earlier row"),
        ([(1, "a", "x"), (1, None, "y")], None, "row 2, column 'worker'"),
        ([(1, "a", "x"), (1, "b", "y")], None, "Give the truth"),
        ([(1, "a", "x")], [(2, "x")], "Check that their ids match"),
    ],
)
def test_faulty_histories(answers, truth, message):
    with pytest.raises(PodiumError, match=message):
        select_jury(
            answers=pl.DataFrame(answers, ["task", "worker", "label"], orient="row"),
            truth=truth and pl.DataFrame(truth, ["task", "truth"], orient="row"),
        )


def test_bluebirds(data):
    errors = half_splits(data / "crowd" / "bluebirds", 200)
    assert errors["chosen"] <= 0.12 < errors["slides"]
    assert 1 / 1.5 <= errors["reported"] / errors["chosen"] <= 1.5


def test_answers_and_truth_may_spell_their_labels_differently():
    answers = [{"task": task, "worker": "a", "label": label} for task, label in enumerate(["Yes.", "No", "N/A", "no"])]
    reader = Reader()
    history = read_history(answers, [{"task": task, "truth": task != 1} for task in range(4)], reader)
    assert history.wrong().tolist() == [0, 0, 1]
    assert reader.warnings == ["Nobody answered 1 of the tasks in The list of right answers."]


def test_a_budget_is_not_dropped_because_the_prices_have_an_unknown_name():
    with pytest.raises(PodiumError, match="name it as cost_column"):
        select_jury([{"id": "a", "usd": 9}], answers=[{"task": 1, "worker": "a", "label": 1}], budget=1)
