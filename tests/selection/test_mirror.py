from collections import Counter

import pytest

import podium

PEOPLE = [{"id": str(n), "side": "left" if n < 20 else "right", "w": 4.0 if n < 20 else 1.0} for n in range(100)]


def left_seats(**keys):
    return sum(int(person) < 20 for person in podium.select(PEOPLE, size=10, goal="mirror", **keys).ids)


def test_shares_come_from_the_population_its_weights_or_targets():
    assert left_seats() == 2
    assert left_seats(weight_by="w") == 5
    for shares in ({"left": 0.7}, {"left": 70, "right": 30}, {"left": 7000, "right": 3000}):
        assert left_seats(properties=["side"], targets={"side": shares}) == 7


def test_a_perfect_copy_has_no_drift():
    assert podium.select(PEOPLE, size=10, goal="mirror").drift == 0
    assert podium.select(PEOPLE, size=10, goal="mirror", weight_by="w").drift == pytest.approx(0, abs=1e-6)


def test_spare_seats_resemble_the_population():
    result = podium.select(PEOPLE, size=10).to_dict()
    assert Counter(person["seat"] for person in result["people"]) == {"picked": 2, "spare": 8}
    assert result["drift"] == 0


@pytest.mark.parametrize(
    ("name", "ratio"),
    [
        ("surveys/nonvoters_data.csv", 0.4),
        ("surveys/food-world-cup-data.csv", 0.4),
        ("polis/participants-votes.csv", 0.6),
    ],
)
def test_mirror_drifts_far_less_than_a_random_panel(data, name, ratio):
    panel = podium.select(data / name, size=40, goal="mirror")
    assert max(panel.changed(seed=seed).drift for seed in range(3)) <= ratio * panel.against_random()["drift"]["mean"]
