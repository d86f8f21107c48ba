import pytest

import napoleon_sim as nap
from analyses.learn_to_bid import learn


@pytest.mark.slow
def test_the_example_learns_from_its_rewards():
    rivals = {"learned": learn(1000), "untrained": learn(0)}
    found = nap.compare(rivals, field="counter", deals=20_000)
    assert found.gaps[["better", "real"]].values.tolist() == [["learned", True]]
