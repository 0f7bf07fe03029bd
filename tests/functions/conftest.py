import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def text(write):
    return write("text.txt", "foo foo quux labs\nfoo café 1950 'tis' None\n\nbar quux (1) 007\n")


@pytest.fixture
def line(write):
    return write("line.txt", "x\n")


@pytest.fixture
def same_parts():
    def same_parts(one, other):
        return [it.read_bytes() for it in one.parts] == [it.read_bytes() for it in other.parts]

    return same_parts
