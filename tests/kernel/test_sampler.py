import numpy as np
import pytest

from napoleon_sim.io.notation import parse_cards, parse_hand
from napoleon_sim.kernel.bidders import CERTAIN, auction_tree
from napoleon_sim.kernel.classes import classes_of
from napoleon_sim.kernel.jobs.sampler import Clue, Sampler
from napoleon_sim.rules.cards import ACES, HEARTS, SPADES
from napoleon_sim.strategies import load_bidder
from tests.reference import HAND, STANDARD, class_of

MINE = parse_hand(HAND)


def plain_rejection(clues, tries=300_000):
    """Shuffle what is unseen, deal it, and keep the deals that fit."""
    generator, held = np.random.default_rng(5), sum(clue.held for clue in clues)
    unseen = np.array([1 << card for card in range(52) if not held >> card & 1])
    shuffled = generator.permuted(np.tile(unseen, (tries, 1)), axis=1)
    hands, fits = [], np.ones(tries, bool)
    for clue in clues:
        needed = 5 - clue.held.bit_count()
        drawn, shuffled = shuffled[:, :needed].sum(axis=1), shuffled[:, needed:]
        hands.append(drawn | clue.held)
        fits &= drawn & clue.banned == 0
        if clue.chances is not None:
            fits &= generator.integers(CERTAIN, size=tries) < clue.chances[class_of(hands[-1])]
    return np.array(hands)[:, fits]


def assert_same_odds(clues):
    """Each seat's aces, and its cards of each suit, agree to within four standard errors."""
    ours, plain = Sampler(STANDARD.pack, clues).draw(1, 0, 100_000)[0], plain_rejection(clues)
    assert plain.shape[1] > 2000
    assert (np.bitwise_count(np.bitwise_or.reduce(ours)) == 5 * len(clues)).all()
    for cards in (ACES, ACES >> 4, *(SPADES >> suit for suit in range(4))):
        one, other = np.bitwise_count(ours & cards), np.bitwise_count(plain & cards)
        error = np.sqrt(one.var(axis=1) / one.shape[1] + other.var(axis=1) / other.shape[1])
        assert (abs(one.mean(axis=1) - other.mean(axis=1)) <= 4 * error).all()


@pytest.mark.parametrize(
    ("players", "calls"), [(3, (2, 3)), (4, (1, 2, 0)), (5, (2, 0, 3)), (6, (1, 2, 0, 0, 0))]
)
def test_it_agrees_with_plain_rejection(players, calls):
    bids, nodes = load_bidder("counter", STANDARD, players), auction_tree(STANDARD, players).nodes
    clues = [Clue(chances=bids.chances(nodes[calls[:at]], call)) for at, call in enumerate(calls)]
    assert_same_odds([*clues, Clue(MINE), *[Clue()] * (players - len(calls) - 1)])


def test_it_weighs_mixed_calls_and_respects_cards_shown_and_suits_shown_out_of():
    by_aces = np.bitwise_count(classes_of(STANDARD.pack).hands & ACES).astype(int) * (CERTAIN // 4)
    shown = [sum(parse_cards(text)) for text in ("QS 3C", "7H 8D")]
    assert_same_odds(
        [Clue(shown[0], HEARTS, by_aces), Clue(MINE), Clue(shown[1], SPADES, CERTAIN - by_aces)]
    )


def test_a_rare_auction_keeps_a_good_share_of_its_draws():
    bids, nodes = load_bidder("counter", STANDARD, 6), auction_tree(STANDARD, 6).nodes
    calls = (1, 2, 3, 4, 0)
    clues = [Clue(chances=bids.chances(nodes[calls[:at]], call)) for at, call in enumerate(calls)]
    _, tries = Sampler(STANDARD.pack, [*clues, Clue(parse_hand("KS QS 7S 5H 3D"))]).draw(1, 0, 2000)
    assert tries / 2000 < 15


def test_a_deal_is_the_same_whatever_is_drawn_beside_it_and_tries_run_out_on_time():
    bids, nodes = load_bidder("counter", STANDARD, 4), auction_tree(STANDARD, 4).nodes
    calls = (1, 2, 4)
    clues = [Clue(chances=bids.chances(nodes[calls[:at]], call)) for at, call in enumerate(calls)]
    sampler = Sampler(STANDARD.pack, [*clues, Clue(MINE)])
    together, tries = sampler.draw(1, 0, 1200)
    alone = [sampler.draw(1, deal, 1) for deal in range(1200)]
    assert (np.hstack([hands for hands, _ in alone]) == together).all()
    assert sum(used for _, used in alone) == tries
    some, used = sampler.draw(1, 0, 1200, tries // 2)
    assert used == tries // 2 and 400 < some.shape[1] < 800
    assert set(map(tuple, some.T)) < set(map(tuple, together.T))
    assert all(sampler.how_many(seat) == len(sampler.fitting(seat)[0]) for seat in range(3))
