"""A chart says which pool its calls are for."""

import napoleon_sim as nap


def words_of(result):
    return " ".join(str(result).split())


def test_a_chart_names_the_pool_that_solved_calls_for():
    assert "It calls for a pool of 5, as in an evening's" in words_of(nap.chart(rules="pool"))
    assert "a pool of 4," in words_of(nap.chart(rules="pool", players=3))


def test_a_chart_says_when_the_pool_plays_no_part():
    assert "the same whatever the pool holds" in words_of(nap.chart("counter", rules="pool"))
    assert "pool" not in words_of(nap.chart("counter"))
