import threading
import time

from sqlalchemy import select

from podium.app.datasets import erasure
from podium.app.panels import editing
from podium.app.store import database
from podium.app.store.rows import Row
from podium.grouping.dataset import Dataset
from tests.app.client import ids, work
from tests.app.conftest import on_both_databases
from tests.app.people import people, person


def traces(home, *words):
    """Where any of `words` is found: in the bytes of a file, in a decoded version, or in a database row."""
    places = {str(path): path.read_bytes().decode("latin-1") for path in home.rglob("*") if path.is_file()}
    for folder in (home / "versions").iterdir():
        stored = Dataset.open(folder)
        decoded = (stored.rows(stored.index.everyone).rows(), list(stored.ids), list(stored.names), stored.inspect())
        places[f"decoded {folder}"] = repr(decoded)
    with database.reading() as db:
        places |= {table.name: repr(db.execute(select(table)).all()) for table in Row.metadata.sorted_tables}
    return [place for place, text in places.items() if any(word.lower() in text.lower() for word in words)]


@on_both_databases
def test_nothing_is_left_of_an_erased_person(admin, home):
    gone = person(7)
    rows = [each | {"rate": f"0.{10 + n % 30}" if n != 7 else "0.01"} for n, each in enumerate(people())]
    rows[7]["city"] = "Ushuaia"
    dataset = admin.upload(rows, grouping='{"groups": [{"name": "VIP", "ids": ["member-007x", "member-008x"]}]}')
    panel = admin.save(dataset, f"With {gone['name']}", keep=[gone["id"]], size=4)
    admin.mark(panel, {gone["id"]: "invited"})
    admin.post(f"{panel}/waves")
    admin.save(dataset, size=30, reserves=10)
    admin.save(dataset, properties=["city"])
    admin.post(
        f"{dataset}/configurations", {"name": "A", "description": f"Ask {gone['email']}", "exclude": [gone["id"]]}
    )
    admin.post("/saved-juries", {"name": "Theirs", "dataset": dataset.split("/")[-1], "rate_column": "rate"})
    admin.post("/saved-juries", {"name": "Typed", "candidates": [{"id": gone["email"], "error_rate": 0.1}]})
    rows[7]["email"] = "moved@example.net"
    admin.upload(rows, f"{dataset}/versions")
    admin.post(f"{dataset}/opt-outs", {"people": [gone["id"]]})
    admin.send(rows + rows[7:8], f"{dataset}/versions")  # fails, and the message quotes the id
    work()
    (stray := home / "uploads" / "cutshort").mkdir()
    (stray / "people.csv").write_text(gone["email"])
    words = (gone["id"], gone["email"], gone["name"], gone["phone"], "moved@example.net", "Ushuaia")
    assert {"panels", "juries", "jobs", "opt_outs", "invitations", "configurations"} <= set(traces(home, *words))

    assert admin.post(f"{dataset}/erasures", {"people": [gone["email"].upper()]}) == {"erased": 1}
    assert traces(home, *words) == []
    assert admin.get(panel)["members"][0] == {
        "id": None,
        "name": "(erased)",
        "status": "erased",
        "opted_out": False,
        "replaced": False,
    }
    assert admin.get(f"{panel}/groups")["group_count"]
    assert admin.replace(panel)["counts"]["selected"] == 4

    renamed = [*rows, person(7) | {"id": "back-again", "rate": "0.2"}]
    assert admin.get(admin.upload(renamed, f"{dataset}/versions"))["population"] == 39
    assert traces(home, *words[:5]) == []
    admin.send(rows + rows[7:9], f"{dataset}/versions")
    work()
    assert "member-008x" in str(admin.get(dataset)["job"]["error"])
    assert traces(home, *words[:5]) == []


def test_groups_that_tell_of_an_erased_person_leave_saved_panels_and_configurations(admin, home):
    rows = [each | {"referrer": f"member-00{n % 3 + 6}x"} for n, each in enumerate(people())]
    rows[7]["city"] = "Ushuaia"
    dataset = admin.upload(rows, grouping='{"columns": {"referrer": {"kind": "category", "role": "diversify"}}}')
    steered = {"priority": ["city=Ushuaia"], "must": ["city=Ushuaia", "city=Lima"], "size": 3}
    steered["quotas"] = [{"group": {"property": "city", "bucket": "Ushuaia"}, "min": 1}]
    stored = admin.post(f"{dataset}/configurations", steered | {"name": "Far south"})["id"]
    panel = admin.save(dataset, **steered)
    admin.save(dataset, quotas=[{"group": "city", "min": 1}])
    admin.post(f"{dataset}/erasures", {"people": ["member-007x"]})
    assert traces(home, "member-007x", "Ushuaia") == []
    assert admin.replace(panel)["counts"]["selected"] == 3
    assert admin.post(f"{dataset}/selections", admin.get(f"/configurations/{stored}")["configuration"])["eligible"] == 7


def test_an_erasure_holds_only_for_its_dataset_and_all_or_nobody_is_erased(admin, dataset):
    assert (
        admin.post(f"{dataset}/erasures", {"people": ["member-001x", "nobody"]}, fails=422)["code"] == "unknown_person"
    )
    assert admin.get(dataset)["population"] == 40
    admin.post(f"{dataset}/erasures", {"people": ids(admin.post(f"{dataset}/selections"))[:2]})
    assert admin.post(f"{dataset}/selections")["population"] == 38
    assert admin.get(admin.upload(people()))["population"] == 40


def test_an_erasure_waits_for_a_grouping_in_flight(admin, dataset, home, monkeypatch):
    admin.send(people(range(50)), f"{dataset}/versions")
    monkeypatch.setattr(erasure, "WAIT_SECONDS", 0)
    assert admin.post(f"{dataset}/erasures", {"people": ["member-007x"]}, fails=409)["code"] == "busy"
    monkeypatch.setattr(erasure, "WAIT_SECONDS", 60)
    late_worker = threading.Thread(target=lambda: (time.sleep(0.2), work()))
    late_worker.start()
    admin.post(f"{dataset}/erasures", {"people": ["member-007x"]})
    late_worker.join()
    assert (admin.get(dataset)["population"], traces(home, "member-007x")) == (49, [])


def test_a_panel_selected_before_an_erasure_is_not_saved_after_it(admin, dataset, home, monkeypatch):
    def erased_meanwhile(panel):
        erasure.erase(dataset.split("/")[-1], ["member-007x"])
        return dict(panel.to_dict())

    monkeypatch.setattr(editing, "_result", erased_meanwhile)
    admin.post(f"{dataset}/panels", {"name": "Late", "configuration": {"keep": ["member-007x"]}}, fails=409)
    assert traces(home, "member-007x") == []


def test_an_erasure_that_cannot_reach_every_version_says_so(admin):
    columns = ["id", "email"]
    dataset = admin.upload(people(without=columns))
    panel = admin.save(dataset)
    admin.upload(people(range(39, -1, -1), without=columns), f"{dataset}/versions")
    assert "version 1" in admin.post(f"{dataset}/erasures", {"people": ["3"]}, fails=409)["message"]
    admin.delete(panel)
    admin.delete(f"{dataset}/versions/1")
    admin.post(f"{dataset}/erasures", {"people": ["3"]})
