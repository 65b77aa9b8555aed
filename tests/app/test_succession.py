"""Newer exports: whatever names a person goes on meaning that person."""

import pytest

from tests.app.client import ids, work
from tests.app.people import people, person
from tests.app.test_panels import members


def names(panel):
    return {each["name"] for each in panel["people"]}


def row_numbered(rows):
    return [each | {"id": number} for number, each in enumerate(rows, 1)]


@pytest.mark.parametrize("without", [[], ["id"]])
def test_a_member_who_has_left_the_export_can_opt_out_and_be_erased(admin, without):
    dataset = admin.upload(people(without=without))
    first, second = (each["id"] for each in admin.get(f"{dataset}/people", limit=2)["items"])
    panel = admin.save(dataset, keep=[first, second])
    admin.upload(people(range(2, 40), without), f"{dataset}/versions")
    admin.post(f"{dataset}/opt-outs", {"people": [first]})
    admin.post(f"{dataset}/erasures", {"people": [second]})
    assert [(each["opted_out"], each["status"]) for each in admin.get(panel)["members"][:2]] == [
        (True, "selected"),
        (False, "erased"),
    ]
    admin.upload(people(without=without), f"{dataset}/versions")
    assert admin.post(f"{dataset}/selections")["eligible"] == 38


@pytest.mark.parametrize("without", [[], ["id"]])
def test_a_configuration_that_excludes_somebody_who_has_left_still_works(admin, viewer, without):
    dataset = admin.upload(people(without=without))
    excluded = [each["id"] for each in admin.get(f"{dataset}/people", limit=2)["items"]]
    admin.upload(people(range(1, 40), without), f"{dataset}/versions")
    assert viewer.post(f"{dataset}/selections", {"exclude": excluded})["eligible"] == 38
    assert viewer.post(f"{dataset}/pool", {"configuration": {"exclude": excluded}})["eligible"] == 38
    assert admin.get(f"{admin.save(dataset, exclude=excluded)}/groups")["group_count"]
    assert admin.post(f"{dataset}/selections", {"exclude": ["99"]}, fails=422)["code"] == "unknown_id"


def test_an_opt_out_follows_a_change_of_address(admin, dataset):
    def moved(*numbers):
        return [person(n) | ({"email": f"moved{n}@example.net"} if n in numbers else {}) for n in range(41)]

    admin.post(f"{dataset}/opt-outs", {"people": [person(40)["email"]]})  # before they are in any version
    admin.upload(moved(3), f"{dataset}/versions")
    admin.post(f"{dataset}/opt-outs", {"people": [person(3)["email"]]})
    admin.upload(moved(3, 40), f"{dataset}/versions")
    assert admin.post(f"{dataset}/selections")["eligible"] == 39


def test_ids_that_are_only_row_numbers_identify_nobody_in_the_next_export(admin):
    dataset = admin.upload(row_numbered(people()))
    stored = admin.post(f"{dataset}/configurations", {"name": "Kept", "size": 1, "keep": ["21"]})["id"]
    admin.post(f"{dataset}/opt-outs", {"people": ["8"]})
    admin.upload(row_numbered(people(range(1, 41))), f"{dataset}/versions")
    everyone = names(admin.post(f"{dataset}/selections", {"size": 39}))
    assert everyone == {person(n)["name"] for n in range(1, 41) if n != 7}
    kept = admin.post(f"{dataset}/selections", admin.get(f"/configurations/{stored}")["configuration"])
    assert names(kept) == {person(20)["name"]}
    admin.post(f"{dataset}/erasures", {"people": ["30"]})
    assert [each["population"] for each in admin.get(f"{dataset}/versions")["items"]] == [39, 39]


def test_without_addresses_such_ids_are_told_by_the_names(admin):
    rows = people(without=["email"])
    dataset = admin.upload(row_numbered(rows))
    admin.post(f"{dataset}/opt-outs", {"people": ["8"]})
    admin.send(row_numbered(rows[::-1]), f"{dataset}/versions")
    work()
    assert admin.get(dataset)["job"]["error"]["code"] == "unmatched_people"


def test_a_custom_group_keeps_its_people_when_the_rows_move(admin):
    dataset = admin.upload(people(without=["id"]), grouping='{"groups": [{"name": "VIP", "ids": ["1", "2"]}]}')
    for numbers in (range(41, -1, -1), range(45)):
        admin.upload(people(numbers, ["id"]), f"{dataset}/versions")
        panel = admin.post(f"{dataset}/selections", {"size": 2, "must": ["VIP"]})
        assert names(panel) == {person(0)["name"], person(1)["name"]}


def test_an_export_that_cannot_be_matched_loses_nothing_and_names_no_strangers(admin):
    rows = people(without=["id", "email"])
    dataset = admin.upload(rows)
    stored = admin.post(f"{dataset}/configurations", {"name": "Not them", "exclude": ["5"]})["id"]
    admin.upload(rows[::-1], f"{dataset}/versions")
    assert admin.get(f"{dataset}/versions")["total"] == 2
    refusal = admin.post(f"{dataset}/selections", admin.get(f"/configurations/{stored}")["configuration"], fails=422)
    assert "5 (in version 1)" in refusal["message"]
    panel = admin.save(dataset)
    admin.upload(rows, f"{dataset}/versions")
    assert admin.post(f"{panel}/waves", fails=409)["code"] == "unmatched_people"


def test_nobody_has_a_seat_in_two_waves(admin):
    dataset = admin.upload(people(range(12)))
    first = admin.save(dataset, size=3, reserves=3)
    second = f"/panels/{admin.post(f'{first}/waves')['id']}"
    asked_second = members(admin.get(second))
    assert not set(asked_second) & {each["id"] for each in admin.get(first)["reserves"]}
    admin.mark(second, dict.fromkeys(asked_second, "declined"))
    admin.mark(first, dict.fromkeys(members(admin.get(first)), "declined"))
    asked_first = [each["id"] for each in admin.replace(first)["members"]]
    third = admin.post(f"{second}/waves")
    assert len({*asked_first, *asked_second, *ids(third["result"])}) == 12
    assert set(third["configuration"]["earlier"]) == set(asked_first[3:])
