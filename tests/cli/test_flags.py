"""Every flag and every value that is typed counts, or is refused."""

import json

import pytest

import napoleon_sim as nap
from napoleon_sim.cli.commands import app
from napoleon_sim.io.parameters import fitted_to, read_grid
from napoleon_sim.io.variations import read_vary
from tests.reference import HAND, chips_of

LISTS = {"bids", "played", "score", "where", "by", "opponents", "vary", "param"}
LISTS |= {"drawn", "discarded", "dead", "holds"}
NEEDED = {"double-dummy": ["x"], "review": ["x"], "sweep": ["x"], "fit": ["x"]}


@pytest.mark.parametrize("name", app.commands)
def test_a_repeated_list_adds_up_and_any_other_repeated_flag_is_refused(cli, name):
    command = app.commands[name]
    for flag in command.params:
        if flag.param_type_name == "argument" or (flag.is_flag and not flag.secondary_opts):
            continue
        one, other = ("json", "csv") if flag.name == "form" else ("3", "4")
        twice = [flag.opts[0], one, flag.opts[0], other]
        asked = [
            *NEEDED.get(name, []),
            *([*flag.opts, *flag.secondary_opts] if flag.is_flag else twice),
        ]
        if flag.name in LISTS or (name, flag.name) == ("compare-rules", "players"):
            assert tuple(command.make_context(name, asked).params[flag.name]) in (
                tuple("3,4"),
                ("3", "4"),
            )
        else:
            code, _, [said] = cli(name, *asked)
            assert (code, flag.opts[0] in said, "give it once" in said) == (2, True, True)


def test_the_calls_and_the_tricks_may_be_given_one_at_a_time(cli):
    def answer(*asked):
        quick = ("--opponents", "counter+greedy", "--deals", 50, "--seat", 1, "--format", "json")
        return json.loads(cli("advise", HAND, *quick, *asked)[1]) | {"seconds": 0}

    apart = answer("--bids", 3, "--bids", "pass", "--played", "AS 3S", "--played", "KS 4C")
    assert apart == answer("--bids", "3,pass", "--played", "AS 3S KS 4C")


@pytest.mark.parametrize("values", ["1,000", "10,000", "1,500", "5,1,500", "1,5;2,5"])
def test_a_comma_that_may_be_inside_a_number_is_refused(values):
    for read in (read_vary, read_grid):
        with pytest.raises(nap.NapError, match="can be read in two ways"):
            read(f"nap.win={values}")


@pytest.mark.parametrize(
    ("typed", "values"),
    [("1, 500", [1, 500]), ("1;500", [1, 500]), ("0.5,100,200", [0.5, 100, 200])],
)
def test_a_comma_that_can_only_part_values_does(typed, values):
    assert read_grid(f"top={typed}") == {"top": values}


def bidder(hands, auction, bare, on=False, mode="low", top=12):
    return 0


def swept(text):
    key = text.partition("=")[0]
    return fitted_to(bidder, "bidder", {"bare": [0]} | read_grid(text))[key]


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("on=false,true", [False, True]),
        ("on=FALSE,True,no,Yes,off", [False, True, False, True, False]),
        ("bare=false,None,misere,'no'", [False, None, "misere", "no"]),
        ("mode=off,none,false", ["off", "none", "false"]),
        ("top=none,13", [None, 13]),
    ],
)
def test_a_parameter_is_read_as_its_writer_means(typed, values):
    assert [(each, type(each)) for each in swept(typed)] == [(each, type(each)) for each in values]


@pytest.mark.parametrize("typed", ["on=flase,true", "bare=no,yes", "top=(1,2),(3,4)"])
def test_a_parameter_that_would_pass_for_something_else_is_refused(typed):
    with pytest.raises(nap.NapError, match=r"always true|as a value"):
        swept(typed)


def test_false_is_false_in_a_sweep():
    def switch(hands, auction, on=False):
        return hands.trumps if on else 0

    points = nap.sweep(switch, "on=false,true", field="never+greedy", deals=200).points
    assert (points.on.tolist(), (points.chips_per_deal == 0).tolist()) == (
        [False, True],
        [True, False],
    )


def test_no_seed_is_seed_1_and_a_seed_of_none_is_a_fresh_one_that_is_reported(cli):
    def simulated(**seed):
        return nap.simulate("counter+greedy", deals=500, **seed)

    one, other = simulated(seed=None), simulated(seed=None)
    assert (simulated().seed, one.seed != other.seed) == (1, True)
    assert chips_of(simulated(seed=one.seed)) == chips_of(one)
    assert "seed 1;" in cli("simulate", "counter+greedy", "--deals", 500)[1]
    dealt = nap.deals("counter+greedy", deals=5, seed=None)
    assert dealt.equals(nap.deals("counter+greedy", deals=5, seed=dealt.attrs["seed"]))
