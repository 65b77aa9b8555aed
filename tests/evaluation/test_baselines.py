from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

import podium
from podium.config.evaluation import EvaluationOptions
from podium.evaluation import baselines
from podium.evaluation.experiments import best_of_five
from podium.evaluation.methods import LABELS, Contest
from tests.evaluation.cases import SIX, crowd, instance_of


def matrix(sets):
    return sparse.csr_array(np.array([[at in own for at in range(20)] for own in sets], dtype=np.float32))


def test_clustering_takes_the_member_nearest_each_centre():
    cores = [{0, 1, 2, 3}, {6, 7, 8, 9}, {12, 13, 14, 15}]
    sets = [each for core in cores for each in (core | {max(core) + 1}, core, core | {max(core) + 2})]
    assert sorted(baselines.clustering(matrix(sets), 3, np.random.default_rng(0))) == [1, 4, 7]


@pytest.mark.parametrize("seed", range(5))
def test_each_pick_by_distance_is_farthest_from_those_before(seed):
    random = np.random.default_rng(seed)
    sets = [set(random.choice(20, random.integers(3, 12), replace=False).tolist()) for _ in range(40)]
    people = baselines.distance(matrix(sets), 6, random).tolist()
    for seat in range(1, 6):
        totals = {
            person: sum(1 - Fraction(len(own & sets[other]), len(own | sets[other])) for other in people[:seat])
            for person, own in enumerate(sets)
            if person not in people[:seat]
        }
        assert totals[people[seat]] == max(totals.values())


def test_distance_takes_empty_profiles_last():
    assert set(baselines.distance(matrix([set(), {1, 2}, {1, 2}, set(), {1}]), 3, np.random.default_rng(0))) == {
        1,
        2,
        4,
    }


def test_strata_cross_the_properties_and_keep_the_unknown():
    instance = instance_of(SIX, size=2)
    strata = baselines.strata_of(instance, ["home", "PET"])
    assert sorted("".join(sorted(instance.dataset.ids.gather(rows))) for rows in strata) == ["ab", "c", "d", "e", "f"]


def test_stratified_sampling_is_proportional_and_gives_everyone_the_same_chance():
    strata, random, picked = np.split(np.arange(20), [10, 17, 19]), np.random.default_rng(0), Counter()
    for _ in range(2000):
        people = baselines.stratified(strata, 4, random)
        assert all(abs(np.isin(stratum, people).sum() - len(stratum) / 5) < 1 for stratum in strata)
        picked.update(people.tolist())
    assert all(abs(picked[person] / 2000 - 0.2) < 0.03 for person in range(20))


@pytest.mark.parametrize("method", LABELS)
@pytest.mark.parametrize("size", [1, 3, 4])
def test_every_method_seats_distinct_eligible_people(method, size):
    options = {"size": size, "must": "home=north", "properties": "drink", "strata": "pet", "draws": 5}
    instance = instance_of(SIX, **options)
    contest = Contest(instance, EvaluationOptions.parse(options))
    panels = [set(instance.dataset.ids.gather(people)) for people in contest.panels(method)]
    assert len(panels) == contest.runs(method)
    assert all(len(ids) == size and ids <= set("abcd") for ids in panels)


def test_baselines_see_only_the_scored_groups():
    assert baselines.profiles_of(instance_of(SIX, size=1, ignore="drink", must="home=south")).sum() == 3


@pytest.mark.parametrize("seed", range(3))
def test_both_optima_agree_with_brute_force(seed):
    people = crowd(11, properties=12, seed=seed)
    sets = [{cell for cell in row.items() if cell[0] != "id"} for row in people]
    sizes = Counter(cell for own in sets for cell in own)
    best = max(sum(sizes[cell] for cell in set().union(*five)) for five in combinations(sets, 5))
    instance = instance_of(people, size=5)
    assert best_of_five(instance) == best
    assert podium.evaluate(instance.dataset, size=5, methods="optimum").to_dict()["methods"]["optimum"]["score"] == best
