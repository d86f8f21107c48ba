"""A user's file gets the modules beside it, as they are now."""

import sys

import pytest

import napoleon_sim as nap

BOTS = {
    "module": ("settings.py", "from settings import CAP\ndef bid(hands, auction): return CAP"),
    "late": ("settings.py", "def bid(hands, auction):\n import settings\n return settings.CAP"),
    "package": ("own/cap.py", "from own.cap import CAP\ndef bid(hands, auction): return CAP"),
}


def bot_in(folder, cap, kind="module"):
    settings, source = BOTS[kind]
    (folder / settings).parent.mkdir(parents=True, exist_ok=True)
    (folder / settings).write_text(f"CAP = {cap}")
    (folder / "bot.py").write_text(source)
    return f"{folder / 'bot.py'}:bid+greedy"


def openings(*strategies):
    """What each bids when it speaks first."""
    return [nap.deals(each, players=2, deals=1).tricks_bid[0] for each in strategies]


@pytest.mark.parametrize("kind", BOTS)
def test_two_versions_each_get_their_own_settings_and_an_edit_is_seen(tmp_path, kind):
    old, new = bot_in(tmp_path / "old", 1, kind), bot_in(tmp_path / "new", 3, kind)
    assert nap.deals([old, new], deals=1).tricks_bid.tolist() == [1, 3]
    assert openings(bot_in(tmp_path / "old", 2, kind)) == [2]
    assert not {"settings", "own", "own.cap"} & sys.modules.keys()


def test_a_namesake_that_the_caller_imported_is_neither_used_nor_lost(tmp_path, monkeypatch):
    old, new = bot_in(tmp_path / "old", 1), bot_in(tmp_path / "new", 3)
    monkeypatch.syspath_prepend(tmp_path / "old")
    import settings

    try:
        settings.CAP = 2
        assert openings(new, old) == [3, 2]
        assert sys.modules["settings"] is settings
    finally:
        del sys.modules["settings"]


def test_two_versions_of_a_player_each_get_their_own_package(tmp_path):
    def tricks(folder, choice):
        (folder / "own").mkdir(parents=True)
        (folder / "own" / "__init__.py").touch()
        (folder / "own" / "style.py").write_text(
            f"from napoleon_sim.cards import {choice}\ndef pick(cards): return {choice}(cards)"
        )
        (folder / "bot.py").write_text(
            "from own.style import pick\ndef play(view): return pick(view.legal)"
        )
        seats = [f"always-1+{folder / 'bot.py'}:play", "never+greedy"]
        return nap.deals(seats, deals=200).tricks.tolist()

    assert tricks(tmp_path / "old", "lowest") != tricks(tmp_path / "new", "highest")


def test_a_file_is_decoded_as_python_decodes_it(tmp_path):
    bot, source = (
        tmp_path / "bot.py",
        "def bid(hands, auction): return 2 + ('é\xa0' == '\\xe9\\xa0')",
    )
    for data in (source.encode("utf-8-sig"), f"# coding: cp850\n{source}".encode("cp850")):
        bot.write_bytes(data)
        assert openings(f"{bot}:bid+greedy") == [3]
    for encoding in ("cp1252", "utf-16"):
        bot.write_bytes(source.encode(encoding))
        with pytest.raises(nap.NapError, match="Save it as UTF-8"):
            openings(f"{bot}:bid+greedy")
