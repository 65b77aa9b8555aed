import pytest

from podium.tables.read import read_table


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file called t.csv."""

    def read(contents, **options):
        path = tmp_path / "t.csv"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return read_table(path, **options)

    return read
