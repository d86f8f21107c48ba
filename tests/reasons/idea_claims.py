"""Reads the sentence of an idea, and checks that the choice gains as it says, on fresh deals."""

import numpy as np

from napoleon_sim.rules.cards import JOKER, highest, suit_of
from tests.reasons.claims import mask_of, says, usually


class Story:
    """The deals in which the better choice gains, as they go after one choice."""

    def __init__(self, reader, option):
        good, bad = (reader.play(each) for each in (reader.best, reader.worse))
        gains = (good.chips > bad.chips)[:, reader.seat]
        gains &= reader.declares(good) | (not reader.is_auction)
        self.reader, self.deals = reader, type(good)(*(own[gains] for own in reader.play(option)))
        self.tricks, self.trumps = (
            reader.tricks_in(self.deals),
            int(reader.trumps_in(self.deals)[0]),
        )
        self.lead, self.cards, self.taker = self.tricks[reader.deal.trick]
        self.later = self.tricks[reader.deal.trick + 1 :]
        self.own = int(self.deals.hands_played[0, reader.seat]) & reader.hand
        self.card = int(self.cards[0]) & self.own
        self.declarers = self.deals.hands_played[:, self.deals.calls[0].argmax()]
        self.wins, self.declarer_wins = self.taker == self.card, self.taker & self.declarers != 0
        self.is_ours = self.declarer_wins == reader.declares(self.deals)
        self.is_ruffed = (self.taker & self.trumps != 0) & (self.lead & self.trumps == 0)

    def suit(self, cards):
        return self.trumps if cards & self.trumps else suit_of(highest(cards))

    def taken(self, cards):
        return self.reader.taken(self.deals, cards)

    def ever(self, happens):
        """Say where something happens in a later trick, given its lead, its cards and its taker."""
        return np.any([happens(*trick) for trick in self.later], axis=0)

    def ruffs_with(self, cards):
        return self.ever(
            lambda lead, _, taker: (taker & cards & self.trumps != 0) & (lead & self.trumps == 0)
        )


def idea(pattern):
    """Register a check of the stories with the better and the worse choice, and of any cards."""

    def register(check):
        def read(reader, *words):
            good, bad = Story(reader, reader.best), Story(reader, reader.worse)
            return usually(np.asarray(check(good, bad, *(mask_of(own) or own for own in words))))

        says(pattern)(read)
        return check

    return register


def gain(good, bad, cards):
    return good.taken(cards) > bad.taken(cards)


def draws(good, card):
    assert card == good.card and card & good.trumps
    return good.cards & good.trumps != card


def is_best(good, cards):
    return cards & -cards > good.reader.unseen & good.suit(cards)


@idea("Make SUITs trumps, as they are longer than your SUITs")
def longer(good, bad, own, other):
    assert good.reader.suit(own, 0) & good.trumps and good.reader.suit(other, 0) & bad.trumps
    assert (good.own & good.trumps).bit_count() > (good.own & bad.trumps).bit_count()
    return gain(good, bad, good.trumps)


@idea("Make SUITs trumps, so that CARDS can win more often")
@idea("Keep ()CARDS as your trumps")
def as_trumps(good, bad, suit, cards):
    assert cards == good.own & good.trumps and (not suit or good.reader.suit(suit, 0) & good.trumps)
    return gain(good, bad, cards)


@idea("Make SUITs trumps, as CARDS can win as a side suit")
def side_winner(good, bad, suit, cards):
    assert good.reader.suit(suit, 0) & good.trumps and not cards & good.trumps
    return good.taken(cards) > 0


@idea("Make SUITs trumps: as trumps, SUITs would take a trick")
def safe_trumps(good, bad, own, other):
    assert good.reader.suit(own, 0) & good.trumps and good.reader.suit(other, 0) & bad.trumps
    return gain(bad, good, bad.trumps)


@idea("Draw trumps with CARD")
def draw(good, bad, card):
    return draws(good, card)


@idea("Lead CARD to draw one of the declarer's trumps")
def draw_declarers(good, bad, card):
    return draws(good, card) & (good.cards & good.declarers & good.trumps != 0)


@idea("Draw trumps with CARD, to set up CARDS")
def draw_to_set_up(good, bad, card, cards):
    return draws(good, card) & gain(good, bad, cards)


@idea("Draw trumps with CARD first, so that CARDS won't be ruffed")
def draw_to_protect(good, bad, card, cards):
    ruffed = [(own & cards != 0) & (taker & bad.trumps != 0) for _, own, taker in bad.tricks]
    return draws(good, card) & gain(good, bad, cards) & np.any(ruffed, axis=0)


@idea("Draw trumps with CARD, as CARD is too easily beaten")
@idea("Play high with CARD, as CARD is too easily beaten")
@idea("Ruff high with CARD, as CARD is too easily overruffed")
def high(good, bad, card, other):
    assert card == good.card and other == bad.card
    return ~bad.wins


@idea("Draw trumps with CARD, which is likelier to win now than later")
@idea("Cash CARD now, while it has its best chance of a trick")
@idea("Cash CARD while you can")
def cash(good, bad, card):
    assert "while you can" not in good.reader.sentence or is_best(good, card)
    return (good.taker == card) & gain(good, bad, good.reader.deal.equals(card) | card)


@idea("Take a trick with CARD first, and stay on lead")
@idea("Take the trick with CARD, to be on lead")
def on_lead(good, bad, card):
    return good.taker == card


@idea("Lead CARD to force out a higher SUIT, and set up CARDS")
def force_out(good, bad, card, suit, cards):
    suit = good.reader.suit(suit, good.trumps)
    assert card == good.card and not (card | cards) & ~suit
    return (good.taker & suit > card) & (gain(good, bad, cards) | gain(good, bad, cards | card))


@idea("Lead low to force out a higher trump, and set up CARDS")
def force_out_low(good, bad, cards):
    return force_out(good, bad, good.card, "trump", cards) & (good.card < cards)


@idea("Play CARD to force a higher card out of the other side")
@idea("Ruff with CARD to force out a higher trump")
def force_in_following(good, bad, card):
    assert card == good.card and card & good.reader.deal.beating
    return ~good.is_ours & (good.taker != bad.taker)


@idea("Lead CARD to make an opponent ruff, which sets up CARDS")
def force_a_ruff(good, bad, card, cards):
    return good.is_ruffed & (good.card == card) & gain(good, bad, cards)


@idea("Lead CARD to make the (declarer) use up a trump by ruffing")
@idea("Lead CARD for a (partner) to ruff")
def ruffed_by(good, bad, card, who):
    return good.is_ruffed & (good.card == card) & (good.declarer_wins == (who == "declarer"))


@idea("Lead CARD, in a suit that a partner may win")
@idea("Leave this trick to a partner, who will then be on lead()")
def partner_wins(good, bad, card):
    return ~good.wins & ~good.declarer_wins


@idea("Leave this trick to a partner, and keep CARDS for another")
def partner_and_later(good, bad, cards):
    return partner_wins(good, bad, 0) & (good.taken(cards) > 0)


@idea("Give up CARD first, and wait with CARDS")
def give_up(good, bad, card, cards):
    return (good.card == card) & ~good.wins & gain(good, bad, cards)


@idea("Give up CARD, and make the declarer lead the next trick")
@idea("Duck with CARD, to leave the declarer with the trick")
@idea("Lead CARD, which the declarer may have to beat")
def declarer_wins(good, bad, card):
    return (good.card == card) & good.declarer_wins


@idea("Win cheaply with CARD, and keep CARDS for another trick")
def cheaply(good, bad, card, cards):
    return (good.taker == card) & (good.taken(cards) > 0)


@idea("(Ruff|Go up) with CARD, rather than give this trick away")
def contest(good, bad, verb, card):
    deal = good.reader.deal
    assert card & deal.beating and not bad.card & deal.beating
    assert (verb == "Ruff") == bool(card & good.trumps & ~deal.led)
    return ~bad.is_ours


@idea("Keep CARDS back, as your trumps will do more later")
def keep_trumps(good, bad, cards):
    return gain(good, bad, good.trumps & ~good.card) & (cards & good.trumps & good.own == cards)


@idea("Keep CARDS to ruff with")
def keep_to_ruff(good, bad, cards):
    return good.ruffs_with(cards)


@idea("Lead a low trump, and keep CARDS to win the lead later")
@idea("Duck this trick, and keep CARDS for a later one")
@idea("Don't ruff yet: keep CARDS for a later trick")
def wins_later(good, bad, cards):
    return (good.taken(cards) > 0) & bool(bad.card & cards)


@idea("Keep CARDS, the best SUITs? left, for a later trick")
def keep_a_winner(good, bad, cards, suit):
    assert is_best(good, cards) and cards & good.reader.suit(suit, good.trumps)
    return gain(good, bad, cards)


@idea("Play low under CARD, and keep CARDS as the best SUITs? left")
def under_for_the_best(good, bad, winning, cards, suit):
    assert winning == good.reader.deal.winning_card > cards > good.card
    return keep_a_winner(good, bad, cards, suit)


@idea("Play low under CARD, and keep CARDS for a later round(?: of trumps)?")
def under(good, bad, winning, cards):
    assert winning == good.reader.deal.winning_card > cards > good.card
    return gain(good, bad, good.suit(cards) & ~good.card)


@idea("Keep CARDS to guard CARDS")
def guard(good, bad, low, cards):
    assert low < cards and low & good.suit(cards) and not is_best(good, cards)
    return gain(good, bad, cards)


@idea("Keep CARDS, as the declarer may still lead a lower SUIT")
def keep_the_suit(good, bad, cards, suit):
    own = good.own & good.reader.suit(suit, 0)
    assert cards & own
    return good.ever(lambda lead, _, taker: (lead & good.declarers != 0) & (taker & own != 0))


@idea("Keep CARDS together, as a long suit can win late tricks")
@idea("Keep CARDS, which may still win a later trick")
def keep(good, bad, cards):
    return gain(good, bad, cards)


@idea("Get rid of your last SUIT, (so as to be free to ruff|to throw high cards when .+ are led)")
def void(good, bad, suit, purpose):
    suit = good.reader.suit(suit, good.trumps)
    assert good.reader.hand & suit and not good.own & suit & ~good.card
    return (
        good.ruffs_with(good.own) if "ruff" in purpose else good.ever(lambda lead, *_: lead & suit)
    )


@idea("Duck with CARD, as CARDS may take the trick")
@idea("Lead CARD and not CARDS, which the others may all duck")
def duck(good, bad, card, other):
    return (good.card == card) & ~good.wins & (bad.taker == other)


@idea("Lead CARD, to use up the declarer's safe SUITs")
def strip(good, bad, card, suit):
    return (good.card == card) & (
        good.cards & good.declarers & good.reader.suit(suit, good.trumps) != 0
    )


@idea("Get rid of CARDS now, or you may be left to win a trick")
@idea("Get rid of CARDS now, or it may later take a trick off the declarer")
def shed(good, bad, cards):
    reader = good.reader
    return (
        bad.taken(
            cards
            | (reader.deal.equals(cards) if cards < JOKER and reader.best.plays else 0)
            | good.suit(cards) & (cards << 4 | cards >> 4)
        )
        > 0
    )


@idea("Get rid of CARDS now, as SUITs are your dangerous suit")
@idea("Keep CARDS to duck with, or a higher SUIT may take a trick")
def dangerous_suit(good, bad, cards, suit):
    suit = good.reader.suit(suit, good.trumps)
    assert cards & suit
    return bad.taken(suit & -cards if "higher" in good.reader.sentence else suit) > 0


@idea("Keep CARDS to play under the declarer later")
def keep_low(good, bad, card):
    return good.ever(lambda _, __, taker: taker & good.declarers & good.suit(card) > card)
