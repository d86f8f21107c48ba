import pytest

from napoleon_sim import NapError
from napoleon_sim.api.options import score_of


@pytest.mark.parametrize(
    "text",
    ["1,050, 950", "1,250 950", "1,250;950", "1,050,950", "1 250, 950", "1 050 950", "1.000,950"],
)
def test_a_score_whose_marks_may_part_thousands_is_refused(text):
    with pytest.raises(NapError, match="two ways"):
        score_of(text, 0)


@pytest.mark.parametrize(
    ("text", "chips"),
    [
        ("91,109", (91, 109)),
        ("91, 109, 100", (91, 109, 100)),
        ("91 109 100", (91, 109, 100)),
        ("1050; 950", (1050, 950)),
        ("0,-5,205,", (0, -5, 205)),
        (["1,050", 950], (1050, 950)),
    ],
)
def test_a_plain_score_is_read(text, chips):
    assert score_of(text, 0).chips == chips


def test_a_score_that_is_only_doubtful_says_how_it_was_read():
    with pytest.warns(UserWarning, match="read as 3 seats"):
        assert score_of("1,150,950", 0).chips == (1, 150, 950)
