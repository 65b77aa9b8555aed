import pytest

from podium.app.backups import restore_backup, write_backup
from podium.app.factory import create_app
from podium.app.store import database
from podium.errors import PodiumError
from tests.app.client import Client, work
from tests.app.conftest import on_both_databases
from tests.app.people import people
from tests.app.test_erasure import traces


@on_both_databases
def test_a_backup_restores_whole_into_a_new_folder(admin, dataset, tmp_path, set_settings):
    panel = admin.save(dataset)
    admin.post(f"{dataset}/erasures", {"people": ["member-007x"]})
    pending = admin.send(people(range(20)))
    before = [admin.get(path) for path in (dataset, panel, f"{panel}/export", "/tokens")]
    write_backup(archive := tmp_path / "backup.tar")
    assert not archive.stat().st_mode & 0o077

    set_settings(home=tmp_path / "new", database_url="")
    assert not restore_backup(archive, replace=False)  # so the command says to record later opt-outs again
    assert [admin.get(path) for path in (dataset, panel, f"{panel}/export", "/tokens")] == before
    work()
    assert admin.get(pending)["population"] == 20
    assert admin.get(admin.upload(people(), f"{dataset}/versions"))["population"] == 39
    assert all(not each.stat().st_mode & 0o077 for each in (tmp_path / "new").rglob("*"))
    database.engine().dispose()


@on_both_databases
def test_a_restore_brings_back_nobody_who_was_erased_or_opted_out(admin, viewer, dataset, home, tmp_path):
    panel = admin.save(dataset, keep=["member-007x"])
    write_backup(archive := tmp_path / "backup.tar")
    admin.post(f"{dataset}/erasures", {"people": ["member-007x"]})
    admin.post(f"{dataset}/opt-outs", {"people": ["member-008x"]})
    admin.delete(panel)
    admin.delete(f"/tokens/{admin.get('/tokens')['items'][1]['id']}")
    with pytest.raises(PodiumError, match="--replace"):
        restore_backup(archive, replace=False)
    assert restore_backup(archive, replace=True)
    assert admin.get(panel)["members"][0]["status"] == "erased"
    assert admin.post(f"{dataset}/selections")["eligible"] == 38
    assert traces(home, "member-007x", "address007") == []
    viewer.get(dataset, fails=401)


def test_a_damaged_database_is_restored_and_erasures_still_hold(admin, dataset, home, tmp_path):
    write_backup(archive := tmp_path / "backup.tar")
    admin.post(f"{dataset}/erasures", {"people": ["member-007x"]})
    database.engine().dispose()
    (home / "podium.db").write_bytes(b"not a database" * 1000)
    with pytest.raises(PodiumError, match="podium restore --replace"):
        create_app()
    restore_backup(archive, replace=True)
    assert Client(create_app(), "viewer").get(dataset)["population"] == 39


def test_a_faulty_backup_changes_nothing(admin, dataset, tmp_path):
    write_backup(archive := tmp_path / "backup.tar")
    with pytest.raises(PodiumError, match="exists already"):
        write_backup(archive)
    whole, panel = archive.read_bytes(), admin.save(dataset)
    for content, message in [
        (whole[: whole.index(b"versions/", 10_000) + 2000], "not a whole"),
        (b"id,name\n", "not a whole"),
        (whole.replace(b'{"format":1}', b'{"format":9}'), "Upgrade Podium"),
    ]:
        archive.write_bytes(content)
        with pytest.raises(PodiumError, match=message):
            restore_backup(archive, replace=True)
    assert admin.get(f"{panel}/groups")["group_count"]
