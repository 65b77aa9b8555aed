import tomllib

from tests.conftest import ROOT


def test_every_folder_of_python_is_in_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    tops = [ROOT / "podium", *(entry for entry in (ROOT / "podium").iterdir() if entry.is_symlink())]
    packages = {".".join(file.parent.relative_to(ROOT).parts) for top in tops for file in top.rglob("__init__.py")}
    assert len(packages) > 8
    assert packages - set(listed) == set()
