from itertools import permutations

import pytest

import podium
from podium.errors import ConfigurationError
from tests.grouping.reading import members

PEOPLE = [
    {"id": "a", "livesIn": "Tokyo", "age": 20, "likes": ["Mexican"]},
    {"id": "b", "livesIn": "Osaka", "age": 40, "likes": ["Thai"]},
    {"id": "c", "livesIn": "Paris", "age": 25, "country": "France"},
    {"id": "d", "livesIn": "Tokyo", "age": 70, "country": "Korea"},
]


def infer(*rules):
    return podium.load(PEOPLE, grouping={"rules": [{"if": premise, "then": then} for premise, then in rules]})


def custom(*groups):
    return podium.load(PEOPLE, grouping={"groups": groups})


@pytest.mark.parametrize(
    "rules",
    list(
        permutations([("livesIn=Tokyo", "country=Japan"), ("country=Japan", "region=Asia"), ("region=Asia", "farAway")])
    ),
)
def test_rules_chain_in_any_order_and_never_overrule(rules):
    dataset = infer(*rules)
    found = members(dataset)
    assert found["country=Japan"] == found["region=Asia"] == found["farAway=yes"] == {"a"}
    assert found["country=Korea"] == {"d"}
    assert "1 of its people keep another value" in dataset.warnings[0]


def test_a_rule_from_a_property_to_itself_makes_an_option():
    found = members(
        infer(("livesIn=Japan", "livesIn=Asia"), ("livesIn=Tokyo", "livesIn=Japan"), ("livesIn=osaka", "livesIn=Japan"))
    )
    assert found["livesIn: Japan=yes"] == found["livesIn: Asia=yes"] == {"a", "b", "d"}
    assert found["livesIn=Tokyo"] == {"a", "d"}


def test_rules_take_conjunctions_ranges_options_and_cycles():
    found = members(
        infer(
            (["livesIn=Tokyo", "age=..29"], "p"),
            ("p", "q"),
            ("q=yes", "p"),
            ("likes=Mexican", "likes=Thai"),
            ("likes=Thai", "likes=Spicy"),
        )
    )
    assert found["p=yes"] == found["q=yes"] == {"a"}
    assert found["likes: Thai=yes"] == found["likes: Spicy=yes"] == {"a", "b"}


def test_a_rule_about_a_value_that_nobody_has_is_pointed_out():
    assert infer(("livesIn=Kyoto", "country=Japan")).warnings == [
        "1 of the rules apply to nobody. The first is rule 1."
    ]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (("liveIn=Tokyo", "p"), "In rule 1.*Did you mean 'livesIn'"),
        (("livesIn=Tokyo", "age=20"), "cannot infer numbers"),
        (("livesIn=Tokyo", "country"), "a property and its value"),
        (("livesIn=Tokyo", "id=x"), "not diversified on"),
    ],
)
def test_a_wrong_rule_is_explained(rule, message):
    with pytest.raises(ConfigurationError, match=message):
        infer(rule)


def test_custom_groups_intersect_unite_and_list():
    dataset = custom(
        {"name": "young Tokyo", "all": ["livesIn=Tokyo", "age=18..29"], "weight": 50, "required": 2},
        {"name": "wide", "any": ["young Tokyo", {"property": "livesIn", "bucket": "Paris"}]},
        {"name": "listed", "ids": ["b", "d"], "any": "country"},
    )
    found = members(dataset)
    assert (found["young Tokyo=yes"], found["wide=yes"], found["listed=yes"]) == ({"a"}, {"a", "c"}, {"d"})
    described = dataset.index.properties[dataset.index.property_numbers["young Tokyo"]]
    assert (described.kind, described.weight, described.required) == ("custom", 50, 2)
    assert set(podium.select(dataset, size=2, must="wide").ids) == {"a", "c"}


def test_a_custom_group_may_name_an_inferred_one():
    grouping = {"rules": [{"if": "livesIn=Osaka", "then": "p"}], "groups": [{"name": "g", "all": "p=yes"}]}
    assert members(podium.load(PEOPLE, grouping=grouping))["g=yes"] == {"b"}


@pytest.mark.parametrize(
    ("group", "message"),
    [
        ({"name": "g", "all": "livesIn=Tokio"}, "custom group 'g'.*Did you mean 'Tokyo'"),
        ({"name": "g", "ids": ["z"]}, "has the id 'z'"),
        ({"name": "age", "ids": ["a"]}, "that name already"),
        ({"name": "g"}, "needs all, any or ids"),
    ],
)
def test_a_wrong_custom_group_is_explained(group, message):
    with pytest.raises(ConfigurationError, match=message):
        custom(group)
