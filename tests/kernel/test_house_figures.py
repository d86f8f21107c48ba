"""Figures for `counter+greedy` from a separate model in C++, of 20 million deals each."""

import pytest

import napoleon_sim as nap

STANDARD_SHARES = [0.3957, 0.4616, 0.1124, 0.0084]
UNSHUFFLED = {"rules": "unshuffled"}
TABLES = {
    "standard": ({}, STANDARD_SHARES, [0.709, 0.696, 0.720, 0.707]),
    "a widow": ({"rules": {"draw": 1}}, STANDARD_SHARES, [0.818, 0.782, 0.781, 0.715]),
    "seven": ({"players": 7}, [0.1934, 0.6013, 0.1903, 0.0146], [0.379, 0.379, 0.443, 0.499]),
    "28 cards": ({"pack": 28}, [0.1769, 0.5701, 0.2317, 0.0205], [0.648, 0.692, 0.777, 0.796]),
    "no shuffle": (UNSHUFFLED, [0.2424, 0.5158, 0.2066, 0.0273], [0.638, 0.548, 0.531, 0.525]),
    "28 cards, no shuffle": (
        UNSHUFFLED | {"pack": 28},
        [0.1118, 0.5551, 0.3015, 0.0315],
        [0.588, 0.645, 0.738, 0.770],
    ),
}


@pytest.mark.parametrize("table", TABLES)
def test_each_bid_is_as_common_and_as_often_made(table):
    """The tolerances are four standard errors, for the commonest share and the rarest bid."""
    options, shares, made = TABLES[table]
    bids = nap.simulate("counter+greedy", deals="8M", **options).contracts[1:]
    assert bids.share.tolist() == pytest.approx(shares, abs=0.001)
    assert bids.rate[:3].tolist() == pytest.approx(made[:3], abs=0.003)
    assert bids.rate.iloc[3] == pytest.approx(made[3], abs=0.009)
