import pytest
from matplotlib.figure import Figure

import napoleon_sim as nap
from tests.reference import GREEDY, HAND

FEW = {"deals": 2000}
THREE = {name: f"{name}+greedy" for name in ("never", "counter")} | {"$\\x$": "foster+greedy"}
RESULTS = {
    "one panel": lambda: nap.double_dummy([HAND, "QS JH 8H 7C 3C"]),
    "two": lambda: nap.simulate(THREE, **FEW),
    "a colour bar": lambda: nap.compare(THREE, **FEW),
    "shared axes": lambda: nap.match(THREE, **FEW),
    "a mosaic": lambda: nap.advise(HAND, bids="3,0,0", seat=1, played="AS 3S 4C", **GREEDY, **FEW),
}


def marks_in(figure):
    return [len([*axes.patches, *axes.lines, *axes.images]) for axes in figure.axes]


@pytest.mark.parametrize("name", RESULTS)
def test_a_plot_keeps_to_the_place_of_the_axes_that_it_is_given(name, tmp_path):
    result, figure = RESULTS[name](), Figure((12, 4))
    left, right = figure.subplots(1, 2)
    assert result.plot(tmp_path / "both.svg", ax=right) is figure
    assert marks_in(figure) == [0, *marks_in(result.plot())]
    assert right.has_data() and right.get_title("left")
    assert all(axes.get_position().x0 > left.get_position().x1 for axes in figure.axes[1:])
    assert (tmp_path / "both.svg").stat().st_size


def test_axes_that_will_not_do_are_refused():
    result, figure = RESULTS["two"](), Figure()
    with pytest.raises(nap.NapError, match="give one matplotlib Axes"):
        result.plot(ax=figure.subplots(1, 2))
    with pytest.raises(nap.NapError, match="several panels"):
        result.plot(ax=figure.add_axes((0, 0, 1, 1)))
    assert result.plot() is not figure
