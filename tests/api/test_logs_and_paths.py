import json

import pytest

import napoleon_sim as nap

TABLE = {"strategies": "counter+greedy", "players": 2}


def stopped_log(log):
    def press(label, done, total):
        if done > 100:
            raise KeyboardInterrupt

    with pytest.raises(nap.Interrupted) as stop, pytest.warns(UserWarning) as said:
        nap.simulate(deals=10**6, log=log, progress=press, **TABLE)
    return stop.value.result, str(said[0].message)


def test_a_stopped_log_keeps_its_deals_and_replaces_no_other(tmp_path):
    log = tmp_path / "deals.jsonl"
    nap.simulate(deals=7, log=log, **TABLE)
    older = log.read_bytes()
    for name in ("deals.partial.jsonl", "deals.partial-2.jsonl"):
        result, said = stopped_log(log)
        assert result.log == str(tmp_path / name)
        assert name in said and f"The {result.deals:,} deals" in said and "as it was" in said
    deals = [json.loads(line) for line in (tmp_path / name).read_text().splitlines()]
    assert [deal["deal"] for deal in deals] == [*range(1, result.deals + 1)]
    chips = sum(deal["chips"][0] for deal in deals) / len(deals)
    assert result.seats.chips_per_deal[0] == pytest.approx(chips)
    assert (log.read_bytes(), len([*tmp_path.iterdir()])) == (older, 3)


def test_a_log_stopped_between_a_write_and_its_count_holds_only_the_counted(tmp_path, monkeypatch):
    from napoleon_sim.runner import Total

    def plus(total, *batch, original=Total.plus):
        if total.deals:
            raise KeyboardInterrupt
        return original(total, *batch)

    monkeypatch.setattr(Total, "plus", plus)
    result, said = stopped_log(tmp_path / "new.jsonl")
    assert len((tmp_path / "new.jsonl").read_text().splitlines()) == result.deals
    assert "as it was" not in said


def test_every_path_may_start_at_home(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "club").write_text("min_bid = 3")
    (tmp_path / "my+chart").write_text("bid,trumps\n3,2\n")
    (tmp_path / "cap.py").write_text("CAP = 4")
    (tmp_path / "bot.py").write_text("from cap import CAP\ndef bid(hands, auction): return CAP")
    seats = ["~/my+chart+greedy", "~/bot.py:bid+greedy"]
    result = nap.simulate(seats, rules="~/club", deals=9, log="~/log")
    assert (result.rules, result.contracts.declared.tolist()) == ("club", [0, 9, 0])
    assert len((tmp_path / "log").read_text().splitlines()) == 9


def test_the_deals_give_each_call_as_text_and_its_tricks_as_a_number():
    deals = nap.deals("random+greedy", rules="foster", deals=2000)
    assert dict(zip(deals.call, deals.tricks_bid, strict=True)) == {
        **{str(tricks): tricks for tricks in range(1, 6)},
        **{"pass": 0, "misere": 0, "wellington": 5, "blucher": 5},
    }
