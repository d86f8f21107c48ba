"""Reads a reason as a person would, from its words alone, and checks it on fresh deals.

It shares no code with `analysis.reasons`. A rate passes if it is within its rounding and 4.5
standard errors, where the answer is taken to have had half as many deals as are played here.
"""

import re
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from napoleon_sim.io.notation import parse_card
from napoleon_sim.kernel.jobs.trials import Option
from napoleon_sim.rules.cards import CLUBS, JOKER, SUITS, SYMBOLS, each, position, suit_of
from napoleon_sim.rules.contracts import call_name

DEALS, SEED, ERRORS = 8192, 987, 4.5
NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
SUIT_WORDS = ("club", "diamond", "heart", "spade")
CARD = r"(?:(?:10|[2-9JQKA]|Joker:)[♣♦♥♠]|[Tt]he joker|Joker)"
BLANKS = {
    "CARDS": rf"({CARD}(?:(?:, | and | or ){CARD})*)",
    "CARD": f"({CARD})",
    "RATE": r"([<>]?\d+)%",
    "CALL": r"((?:[Aa] |the )(?:bid of \d|pass)|Nap|Misère|Wellington|Blücher)",
    "DEALS": r"(deals|those deals|the deals in which you declare)",
    "NUM": r"(\d+(?:\.\d+)?)",
    "FACT": r"(.+?)",
}
KINDS, SEEN = {}, Counter()


def says(pattern):
    """Register the check of one kind of sentence."""
    regex = re.compile(re.sub("|".join(BLANKS), lambda blank: BLANKS[blank[0]], pattern))
    return lambda check: KINDS.setdefault(check.__name__, (regex, check))


def card_of(words):
    text = words.translate(str.maketrans(SYMBOLS, SUITS))
    return parse_card(re.sub("(?i)(the )?joker", "JK", text))


def cards_of(words):
    return [card_of(each) for each in re.findall(CARD, words)]


def held(hands, cards):
    return np.bitwise_count(hands & cards).astype(int)


class Reader:
    """One seat's position, and what the sentences so far have been about."""

    def __init__(self, trial, calls, leads=None, deal=None, best=None, plans=None):
        """`leads` has the lead for each call in the auction, and `deal` is the position in play."""
        self.trial = replace(trial, table=replace(trial.table, seed=SEED))
        self.rules, self.seat, self.players = trial.table.rules, trial.seat, trial.table.players
        self.before, self.leads, self.deal = tuple(calls), leads, deal
        self.hands = trial.sampler.draw(SEED, 0, DEALS)[0]
        self.hand = deal.hand if deal else trial.sampler.clues[self.seat].held
        self.call = self.best = best
        self.plans = plans
        self.better = self.worse = self.decider = None
        self.play = cache(lambda option: self.trial.transcribed(option, self.hands))

    def check(self, text):
        for sentence in re.split(r"(?<=\.) ", text):
            opening = re.match(rf"(?:With ({CARD}) led|Playing)(?: for (\w+))?, ", sentence)
            rest = sentence[opening.end() if opening else 0 : -1]
            if opening and opening[2]:
                self.call = self.call_of(opening[2])
            for kind, (regex, check) in KINDS.items():
                if found := regex.fullmatch(rest):
                    self.sentence = sentence
                    check(self, *found.groups())
                    SEEN[kind] += 1
                    break
            else:
                raise AssertionError(f"No check reads: {sentence}")
            if opening and opening[1]:
                assert card_of(opening[1]) == self.leads[self.call], sentence

    def rate(self, said, happened):
        assert len(happened) >= 20, f"It rests on almost no deals: {self.sentence}"
        low, high = {"<1": (0, 1), ">99": (99, 100)}.get(said) or (int(said) - 0.5, int(said) + 0.5)
        found = happened.mean()
        share = (happened.sum() + 2) / (len(happened) + 4)
        slack = ERRORS * np.sqrt(3 * share * (1 - share) / len(happened))
        assert low / 100 - slack <= found <= high / 100 + slack, f"{found:.1%}: {self.sentence}"

    def mean(self, said, chips, rounding=0.05):
        slack = ERRORS * np.sqrt(3 * (chips.var() + 0.01) / len(chips)) + rounding
        assert abs(float(said) - chips.mean()) <= slack, f"{chips.mean():.2f}: {self.sentence}"

    def call_of(self, words):
        return self.rules.calls.index(call_name(words.split()[-1]))

    def calling(self, call):
        return self.play(Option((*self.before, call), self.leads[call]))

    def playing(self, card):
        if self.deal:
            option = Option(self.before, plays=(*self.deal.plays, card))
            return self.play(option._replace(plan=self.plans[card]))
        return self.play(Option((*self.before, self.best), card))

    def declares(self, deals):
        return (deals.calls.argmax(axis=1) == self.seat) & deals.calls.any(axis=1)

    def made(self, deals, call, seat=None):
        target = self.rules.contract(max(call, 1)).target
        tricks = deals.tricks[:, self.seat if seat is None else seat]
        return tricks >= target if target else tricks == 0

    def counted(self, deals, words):
        return np.ones(DEALS, bool) if words == "deals" else self.declares(deals)

    def trumps_in(self, deals):
        """The trumps of each deal, by the rules."""
        joker, leads = self.rules.pack.cards & JOKER, deals.plays[:, 0]
        named = CLUBS << (np.bitwise_count(leads - 1).astype(np.int64) & 3)
        has_trumps = np.array([True, *(bid.trumps for bid in self.rules.ladder)])
        return named * has_trumps[deals.calls.max(axis=1)] | joker

    def takes_a_trick(self, deals, card):
        trumps, wins = self.trumps_in(deals)[:, None], np.zeros(DEALS, bool)
        for trick in np.hsplit(np.minimum(deals.plays, JOKER), 5):
            led = CLUBS << (np.bitwise_count(trick[:, :1] - 1).astype(np.int64) & 3)
            has_trump = (trick & trumps).any(axis=1, keepdims=True)
            wins |= (trick & np.where(has_trump, trumps, led)).max(axis=1) == min(card, JOKER)
        return wins

    def succeeds(self, card, verb, bid):
        deals, call = self.playing(card), self.call_of(bid)
        if verb == "makes":
            return self.made(deals, call)
        return ~self.made(deals, call, self.deal.calls.index(call))

    def holds(self, fact, deals):
        """In which deals a fact is true, by its words."""
        if fact == "an opponent overcalls":
            return ~self.declares(deals)
        who, verb, what = re.fullmatch(
            r"(.+?) (have fewer than|don't have|doesn't have|have|has|isn't|is|can't|can) (.+)",
            fact,
        ).groups()
        hands = self.hands[self.seats_of(who)] & ~(self.deal.played if self.deal else 0)
        if what.endswith(" between them"):
            hands, what = hands.sum(axis=0, keepdims=True), what.removesuffix(" between them")
        trumps = self.trumps_in(deals)
        if under := re.fullmatch("play under (.+)", what):
            card = card_of(under[1])
            can = (hands & suit_of(card) == 0) | (hands & suit_of(card) & card - 1 != 0)
            return can.all(axis=0) if verb == "can" else ~can.all(axis=0)
        if void := re.fullmatch(r"void in (\w+)s(?: with (.+))?", what):
            fits = hands & self.suit(void[1], trumps) == 0
            fits &= self.has(void[2], hands, trumps) if void[2] else True
        else:
            fits = self.has(what, hands, trumps)
        is_denied = who.startswith("no ") or "n't" in verb or "fewer" in verb
        return fits.any(axis=0) != is_denied

    def seats_of(self, who):
        seats = [(self.seat + after) % self.players for after in range(1, self.players)]
        if "declarer" in who:
            seats = [self.deal.declarer]
        elif "defender" in who:
            seats.remove(self.deal.declarer)
        elif "this trick" in who:
            seats = seats[: self.players - 1 - len(self.deal.plays) % self.players]
        assert (len(seats) == 1) == (who.startswith("the ") and who != "the opponents"), who
        return seats

    def suit(self, word, trumps):
        return trumps if word == "trump" else CLUBS << SUIT_WORDS.index(word)

    def has(self, what, hands, trumps, suit=None):
        what, _, including = what.partition(" including ")
        if re.fullmatch(BLANKS["CARDS"], what):
            cards = cards_of(what)
            return held(hands, sum(cards)) >= (1 if " or " in what else len(cards))
        least, noun, side, bound = re.fullmatch(
            rf"(\w+)(?: or more)?(?: (trump|{'|'.join(SUIT_WORDS)})s?)?"
            rf"(?: (above|below) ({CARD}))?",
            what,
        ).groups()
        cards = suit = self.suit(noun, trumps) if noun else suit
        if bound:
            card = card_of(bound)
            assert np.any(suit & card), what
            cards = suit & (card - 1 if side == "below" else ~(2 * card - 1))
        fits = held(hands, cards) >= NUMBERS[least]
        return fits & self.has(including, hands, trumps, suit) if including else fits


def _about(reader, words):
    reader.call = reader.call_of(words) if words else reader.best
    return reader.calling(reader.call)


@says("(?:CALL|it) is made RATE of the time(, overcalled or not)?")
def made_in_every_deal(reader, call, rate, overcalled):
    deals = _about(reader, call)
    declares = reader.declares(deals)
    assert reader.rules.every_bidder or declares.mean() > 0.98, reader.sentence
    assert overcalled or declares.mean() > 0.98, reader.sentence
    reader.rate(rate, reader.made(deals, reader.call)[declares | reader.rules.every_bidder])


@says("(?:CALL|it) wins the auction RATE of the time, and is made in RATE of those deals")
def made_when_it_stands(reader, call, stands, rate):
    deals = _about(reader, call)
    reader.rate(stands, reader.declares(deals))
    reader.rate(rate, reader.made(deals, reader.call)[reader.declares(deals)])


@says("(?:CALL|it) (?:wins the auction RATE of the time, and then )?can't fail")
def cannot_fail(reader, call, stands):
    deals = _about(reader, call)
    reader.rate(stands or ">99", reader.declares(deals))
    assert reader.made(deals, reader.call)[reader.declares(deals)].all()


@says("CALL is nearly always overcalled")
def nearly_always_overcalled(reader, call):
    assert reader.declares(reader.calling(reader.call_of(call))).mean() < 0.04


@says("It needs RATE to break even with CALL")
def break_even(reader, rate, other):
    """Were the bid made that often, its chips would be those of the other call."""
    deals, bid = reader.calling(reader.call), reader.rules.contract(max(reader.call, 1))
    settled = reader.declares(deals) | reader.rules.every_bidder
    swing = settled * (bid.win + bid.lose) * (reader.players - 1)
    chips = deals.chips[:, reader.seat] + swing * (
        int(rate) / 100 - reader.made(deals, reader.call)
    )
    theirs = reader.calling(reader.call_of(other)).chips[:, reader.seat]
    # The two calls may have been valued on different numbers of deals, and so unpaired.
    unpaired = ERRORS * np.sqrt(2 * theirs.var() / DEALS)
    reader.mean(0, chips - theirs, rounding=swing.mean() / 200 + unpaired)


@says("CARDS (?:is a sure trick|are sure tricks)")
def sure_cards(reader, cards):
    deals = reader.calling(reader.call)
    counted = reader.declares(deals) | reader.rules.every_bidder
    assert all(reader.takes_a_trick(deals, card)[counted].all() for card in cards_of(cards))


@says(r"[Tt]he trumps are sure to take (\w+) tricks?")
def sure_tricks(reader, number):
    deals = reader.calling(reader.call)
    counted = reader.declares(deals) | reader.rules.every_bidder
    trumps = int(reader.trumps_in(deals)[counted][0]) & reader.hand
    taken = sum(reader.takes_a_trick(deals, card).astype(int) for card in each(trumps))
    assert taken[counted].min() >= NUMBERS[number]


@says("CARD takes a trick in RATE of DEALS(.*)")
def winners(reader, first, rate, words, others):
    deals = reader.calling(reader.call)
    assert words != "deals" or reader.rules.every_bidder or reader.declares(deals).mean() > 0.98
    for card, said in [(first, rate), *re.findall(rf"({CARD}) in ([<>]?\d+)%", others)]:
        reader.rate(said, reader.takes_a_trick(deals, card_of(card))[reader.counted(deals, words)])


def _danger(reader, fact, chance, words, makes_if, makes_unless=None):
    deals = reader.calling(reader.call)
    counted, holds = reader.counted(deals, words), reader.holds(fact, deals)
    made, reader.words = reader.made(deals, reader.call), words
    reader.rate(chance, holds[counted])
    reader.rate(makes_if, made[counted & holds])
    assert made[counted & holds].mean() < made[counted & ~holds].mean(), reader.sentence
    if makes_unless:
        reader.rate(makes_unless, made[counted & ~holds])


@says(r"[Ii]t fails when FACT \(RATE of DEALS\); otherwise it is made RATE of the time")
def fatal_danger(reader, fact, chance, words, otherwise):
    _danger(reader, fact, chance, words, "<1", otherwise)


@says(
    r"[Tt]he main danger is that FACT \(RATE of DEALS\): it is then made RATE of the time, "
    "and otherwise RATE"
)
def main_danger(reader, *parts):
    _danger(reader, *parts)


@says(r"Another danger is that FACT \(RATE\), when it is made RATE of the time")
def another_danger(reader, fact, chance, makes_if):
    _danger(reader, fact, chance, reader.words, makes_if)


def _rivals(reader, worse, merit, better):
    calls = reader.call_of(worse), reader.call_of(better)
    both = [reader.calling(call) for call in calls]
    made = [
        reader.made(deals, call)[reader.declares(deals) | reader.rules.every_bidder]
        for deals, call in zip(both, calls, strict=True)
    ]
    bids = [reader.rules.contract(call) for call in calls]
    assert merit != "is safer, but " or made[0].mean() > made[1].mean(), reader.sentence
    assert merit != "pays more, but " or bids[0].win > bids[1].win
    return both, made, bids


MERIT = "(is safer, but |pays more, but )?"


@says(f"CALL {MERIT}is overcalled RATE of the time, against RATE for CALL")
def overcalled_more(reader, worse, merit, own, theirs, better):
    both, _, _ = _rivals(reader, worse, merit, better)
    assert own != theirs
    for rate, deals in zip((own, theirs), both, strict=True):
        reader.rate(rate, ~reader.declares(deals))


@says(
    f"CALL {MERIT}is made RATE of the (time|times that it wins the auction), against RATE for CALL"
)
def made_less(reader, worse, merit, own, words, theirs, better):
    _, made, _ = _rivals(reader, worse, merit, better)
    assert own != theirs
    for rate, happened in zip((own, theirs), made, strict=True):
        assert words != "time" or len(happened) > 0.98 * DEALS
        reader.rate(rate, happened)


@says(f"CALL {MERIT}wins NUM chips? from each opponent, where CALL wins NUM")
def wins_less(reader, worse, merit, own, better, theirs):
    _, _, bids = _rivals(reader, worse, merit, better)
    assert int(own) == bids[0].win < bids[1].win == int(theirs)


@says(f"CALL {MERIT}loses NUM chips? to each opponent if it fails, where CALL loses NUM")
def loses_more(reader, worse, merit, own, better, theirs):
    _, _, bids = _rivals(reader, worse, merit, better)
    assert int(own) == bids[0].lose > bids[1].lose == int(theirs)


@says("[Aa] pass loses NUM chips on average, and CALL only NUM")
def sacrifice(reader, passing, bid, own):
    assert float(own) < float(passing)
    for said, call in ((passing, 0), (own, reader.call_of(bid))):
        reader.mean(said, -reader.calling(call).chips[:, reader.seat])


def _cost(reader, card):
    best = reader.best if reader.deal else reader.leads[reader.best]
    reader.better, reader.worse = best, card
    return reader.playing(best).chips[:, reader.seat] - reader.playing(card).chips[:, reader.seat]


@says("It is close: (?:CALL|CARD) does about as well(, and is nearly always overcalled)?")
def close(reader, call, card, is_idle):
    if card:
        return reader.mean(0, _cost(reader, card_of(card)), rounding=0.1)
    own, theirs = (reader.calling(each) for each in (reader.best, reader.call_of(call)))
    assert not is_idle or reader.declares(theirs).mean() < 0.04
    return reader.mean(0, (own.chips - theirs.chips)[:, reader.seat], rounding=0.1)


@says("(?:Leading|It is close:) CARDS do(?:es)? about as well")
def near_leads(reader, cards):
    for card in cards_of(cards):
        reader.mean(0, _cost(reader, card), rounding=0.1)


@says("CARDS (?:are equal leads|would do just the same)")
def equal_cards(reader, words):
    """No card that may still be played lies between them."""
    cards = sum(cards_of(words)) | (reader.best if reader.deal else 0)
    gone = reader.deal.played & ~reader.deal.winning_card if reader.deal else 0
    low, high = cards & -cards, 1 << position(cards)
    assert not cards & ~suit_of(low) & ~JOKER
    assert not (high - low) & suit_of(low) & ~reader.hand & ~gone


@says("(?:Leading )?CARD costs NUM(?: ±NUM)? chips")
def card_cost(reader, card, cost, _):
    reader.mean(cost, _cost(reader, card_of(card)))


@says("CARD (makes|beats) CALL in RATE of DEALS, and CARD in RATE")
def card_success(reader, better, verb, bid, own, words, worse, theirs):
    reader.better, reader.worse, reader.bid = card_of(better), card_of(worse), bid
    assert (words, own != theirs) == ("deals", True)
    both = [reader.succeeds(card, verb, bid) for card in (reader.better, reader.worse)]
    reader.rate(own, both[0])
    reader.rate(theirs, both[1])
    assert both[0].mean() > both[1].mean(), reader.sentence


def _swung(reader, card, *rates):
    for rate, first in zip(rates, (reader.better, reader.worse), strict=True):
        deals = reader.playing(first)
        counted = reader.counted(deals, "deals" if reader.deal else "those deals")
        reader.rate(rate, reader.takes_a_trick(deals, card_of(card))[counted])


@says("Kept back, CARD takes a trick RATE of the time, against RATE if it is played now")
def kept_card(reader, card, *rates):
    assert min(reader.worse, JOKER) == card_of(card)
    _swung(reader, card, *rates)


@says("With CARD first, CARD takes a trick RATE of the time, against RATE with CARD first")
def swung_card(reader, better, card, own, theirs, worse):
    assert (card_of(better), card_of(worse)) == (reader.better, reader.worse)
    _swung(reader, card, own, theirs)


@says(
    r"CARD gains mostly when FACT \(RATE of DEALS\): it then (makes|beats) the bid RATE of the "
    "time, against RATE"
)
def decider(reader, better, fact, chance, words, verb, own, theirs):
    bid = reader.bid if reader.deal else reader.rules.calls[max(reader.best, 1)]
    deals = reader.playing(card_of(better))
    counted, holds = reader.counted(deals, words), reader.holds(fact, deals)
    both = [reader.succeeds(card, verb, bid) for card in (reader.better, reader.worse)]
    reader.rate(chance, holds[counted])
    reader.rate(own, both[0][counted & holds])
    reader.rate(theirs, both[1][counted & holds])
    gains = both[0].astype(int) - both[1]
    reader.decider = gains[counted & ~holds]
    assert gains[counted & holds].sum() > gains[counted].sum() / 2, reader.sentence


@says("Otherwise CARD does better")
def reversed_otherwise(reader, worse):
    assert (card_of(worse), reader.decider.mean() < 0) == (reader.worse, True)


@says("The result is already sure, so no card changes the chips")
def decided(reader):
    chips = [reader.playing(card).chips[:, reader.seat] for card in each(reader.deal.playable)]
    assert np.ptp(chips) == 0


@says(r"All the others have passed, so a pass means playing for (\w+)")
def forced(reader, bid):
    assert (reader.calling(0).calls[:, reader.seat] == reader.call_of(bid)).all()


@says("You have no other call")
def no_other_call(reader):
    assert len(reader.rules.legal_calls(reader.before)) == 1
