import random

from napoleon_sim.io.rule_file import load_rules
from napoleon_sim.rules.cards import each, union
from napoleon_sim.rules.gathering import cut, dealt_from, gathered, is_shuffled_after, next_pack

UNSHUFFLED = load_rules("unshuffled")
HIGH_FIRST = sorted(each(UNSHUFFLED.pack.cards), reverse=True)


def played_out(deal, calls):
    deal = deal.after(*calls)
    while not deal.is_over:
        deal.apply(max(deal.legal))
    return deal


def test_the_pack_is_dealt_in_threes_and_twos_and_then_the_stock():
    deal = dealt_from(HIGH_FIRST, load_rules("peep"), players=2)
    places = [0, 1, 2, 6, 7], [3, 4, 5, 8, 9]
    assert deal.dealt == tuple(union(HIGH_FIRST[at] for at in own) for own in places)
    assert deal.stock == (HIGH_FIRST[10],)


def test_hands_that_are_thrown_in_are_gathered_as_they_were_dealt():
    deal = dealt_from(HIGH_FIRST, UNSHUFFLED, players=2).after(0, 0)
    order = [0, 1, 2, 6, 7, 3, 4, 5, 8, 9, *range(10, 52)]
    assert gathered(HIGH_FIRST, deal) == [HIGH_FIRST[at] for at in order]


def test_tricks_are_gathered_as_played_and_discards_go_with_the_undealt_cards():
    deal = played_out(dealt_from(HIGH_FIRST, load_rules("peep"), players=2), [2, 0])
    assert gathered(HIGH_FIRST, deal) == [*deal.plays, deal.discards, *HIGH_FIRST[11:]]


def test_only_a_made_nap_brings_a_shuffle():
    spades_first = sorted(HIGH_FIRST, key=lambda card: -(card.bit_length() - 1 & 3))
    start = dealt_from(spades_first, UNSHUFFLED, players=4)
    made, failed, four = (
        played_out(start, calls) for calls in ([5, 0, 0, 0], [0, 5, 0, 0], [4, 0, 0, 0])
    )
    assert [is_shuffled_after(deal) for deal in (made, failed, four)] == [True, False, False]
    for deal in made, failed:
        cuts = [cut(gathered(spades_first, deal), depth) for depth in range(52)]
        assert (next_pack(spades_first, deal, random.Random(1)) in cuts) == (deal is failed)
