import pytest

from napoleon_sim import NapError
from napoleon_sim.io.files import check_writable, read_lines, replacing


def test_an_interrupted_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "deals.jsonl"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as fresh:
        fresh.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "old")]


def test_writing_through_a_link_keeps_the_link(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    with replacing(tmp_path / "link") as fresh:
        fresh.write_text("new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "new"


def test_an_unwritable_path_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "out.png"):
        with pytest.raises(NapError, match="Can't write"):
            check_writable(path)


def test_a_long_line_is_skipped_without_losing_the_next(tmp_path):
    (tmp_path / "log").write_text("short\r\n" + "x" * 95 + "\n0123456789\nlast", encoding="utf-16")
    assert list(read_lines(tmp_path / "log", 10)) == ["short\n", None, "0123456789\n", "last"]
