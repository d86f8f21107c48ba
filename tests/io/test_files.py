import os
import sys
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from napoleon_sim import NapError
from napoleon_sim.io import files
from napoleon_sim.io.files import (
    check_writable,
    claim_output,
    decode,
    one_command,
    read_bytes,
    read_lines,
    replacing,
)


def test_an_interrupted_write_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "deals.jsonl"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as fresh:
        fresh.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "old")]


def test_writing_through_a_link_keeps_the_link(tmp_path):
    with suppress(OSError):
        (tmp_path / "link").symlink_to(tmp_path / "real")
    if not (tmp_path / "link").is_symlink():
        pytest.skip("Windows lets only some users make links")
    with replacing(tmp_path / "link") as fresh:
        fresh.write_text("new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_text() == "new"


def test_an_unwritable_path_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "out.png"):
        with pytest.raises(NapError, match="Can't write"):
            check_writable(path)


def test_a_long_line_is_skipped_without_losing_the_next(tmp_path):
    (tmp_path / "log").write_bytes(f"short\r\n{'x' * 95}\n0123456789\nlast".encode("utf-16"))
    assert list(read_lines(tmp_path / "log", 10)) == ["short\n", None, "0123456789\n", "last"]


def both_readings(data):
    return {decode(data, "a.txt"), "".join(read_lines(data, 10_000))}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Zoë",
        "ÑOÑO",
        "# Åsa\nAS KS 9S 4H 2D | misère",
        'name = "O\u2019Neil \u2013 £1"\n',
        "hand,who\n" + "AS KS 9S 4H 2D,Ann\n" * 300 + "AS KS 9S 4H 2D,Éa\n",
        "# coding: cp1252\nRenée",
    ],
    ids=lambda text: ascii(text[:9]),
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_reads_the_same_however_it_was_saved_whole_or_as_a_stream(text, encoding):
    assert both_readings(text.replace("\n", "\r\n").encode(encoding)) == {text}


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\xa0\ufeff\x1a")))
def test_utf_8_is_never_taken_for_anything_else(text):
    assert both_readings(text.encode()) == {text}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("sample", range(20, 60, 4))
def test_a_stream_is_read_rightly_wherever_its_sample_ends(monkeypatch, sample, encoding):
    monkeypatch.setattr(files, "_SAMPLE_BYTES", sample)
    text = "Ann: A♠ K♠ 🂩🂴🃂 | 3\n" * 9
    assert "".join(read_lines(text.encode(encoding), 100)) == text


def test_what_is_not_text_is_refused():
    with pytest.raises(NapError, match=r"'a\.png' isn't text .* UTF-8"):
        decode(b"\x89PNG\x81\x8d", "a.png")


def test_files_are_told_apart_on_a_drive_that_numbers_them_all_0(tmp_path, monkeypatch):
    for name in ("in", "out"):
        (tmp_path / name).touch()
    stat = Path.stat

    def unnumbered(path, **how):
        mode, _, *rest = stat(path, **how)
        return os.stat_result((mode, 0, *rest))

    monkeypatch.setattr(Path, "stat", unnumbered)
    with one_command():
        read_bytes(tmp_path / "in", 9)
        claim_output(tmp_path / "out")
        with pytest.raises(NapError, match="both an output and an input"):
            claim_output(tmp_path / "in")


@pytest.mark.parametrize(("refusals", "saved_as"), [(2, "out.csv"), (99, "out.new.csv")])
def test_work_is_kept_if_its_file_is_held_when_it_ends(tmp_path, monkeypatch, refusals, saved_as):
    path, rename, tries = tmp_path / "out.csv", Path.replace, iter(range(refusals))
    path.write_text("old")

    def held(source, target):
        if Path(target).name == path.name and next(tries, None) is not None:
            raise PermissionError
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", held)
    refused = pytest.raises(NapError, match=r"saved as .*out\.new\.csv")
    with nullcontext() if saved_as == path.name else refused, replacing(path) as fresh:
        fresh.write_text("new")
    left = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert left == {"out.csv": "old"} | {saved_as: "new"}


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks an open file")
def test_a_file_that_excel_holds_is_refused_before_the_work(tmp_path):
    import _winapi

    (tmp_path / "out.csv").write_text("old")
    others_may_only_read = 1
    handle = _winapi.CreateFile(
        str(tmp_path / "out.csv"),
        _winapi.GENERIC_READ,
        others_may_only_read,
        0,
        _winapi.OPEN_EXISTING,
        0,
        0,
    )
    try:
        with pytest.raises(NapError, match="open in another program"):
            check_writable(tmp_path / "out.csv")
    finally:
        _winapi.CloseHandle(handle)


def test_a_message_shows_a_path_as_it_was_typed_but_for_control_characters():
    assert files.named(r"C:\Nap\deals.txt") == r"'C:\Nap\deals.txt'"
    assert files.named("a\x1b[2J\n") == r"'a\x1b[2J\n'"
