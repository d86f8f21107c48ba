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
from napoleon_sim.rules.cards import CLUBS, JOKER, SUITS, SYMBOLS, each, highest, position, suit_of
from napoleon_sim.rules.contracts import PEEP, spelling

DEALS, SEED, ERRORS = 8192, 987, 4.5
NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "no": 0}
ORDINALS = ("first", "second", "third", "fourth", "fifth")
SUIT_WORDS = ("club", "diamond", "heart", "spade")
CARD = r"(?:(?:10|[2-9JQKA]|Joker:)[♣♦♥♠]|[Tt]he joker|Joker)"
BLANKS = {
    "CARDS": rf"({CARD}(?:(?:, | and | or | nor | ){CARD})*)",
    "CARD": f"({CARD})",
    "RATE": r"([<>]?\d+)%",
    "CALL": r"([Aa] (?:bid of \d|pass|peep)|Nap|Misère|Wellington|Blücher|Garnet)",
    "SUIT": rf"(trump|{'|'.join(SUIT_WORDS)})",
    "WORD": r"(\w+)",
    "NUM": r"(\d+(?:\.\d+)?)",
    "FACT": r"(.+?)",
}
KINDS, SEEN = {}, Counter()


def says(pattern):
    """Register the check of one kind of sentence."""
    regex = re.compile(re.sub("|".join(BLANKS), lambda blank: BLANKS[blank[0]], pattern), re.I)
    return lambda check: KINDS.setdefault(pattern, (regex, check))[1]


def card_of(words):
    text = words.translate(str.maketrans(SYMBOLS, SUITS))
    return parse_card(re.sub("(?i)(the )?joker", "JK", text))


def cards_of(words):
    return [card_of(each) for each in re.findall(CARD, words)]


def mask_of(words):
    return sum(min(card, JOKER) for card in cards_of(words))


def suits_of(cards):
    return CLUBS << (np.bitwise_count(cards - 1).astype(np.int64) & 3)


def held(hands, cards):
    return np.bitwise_count(hands & cards).astype(int)


class Reader:
    """One seat's position, and what the sentences so far have been about."""

    def __init__(self, verdict):
        """The verdict gives the position and the options. None of its figures is read."""
        trial, self.verdict, self.deal = verdict.judge.trial, verdict, verdict.deal
        self.trial = replace(trial, table=replace(trial.table, seed=SEED))
        self.rules, self.seat, self.players = trial.table.rules, trial.seat, trial.table.players
        self.hands, self.unseen = trial.sampler.draw(SEED, 0, DEALS)[0], trial.sampler.unseen
        self.hand, self.best = self.deal.hand, verdict.best
        self.is_auction = len(self.deal.spoken) < self.deal.dealt_in
        self.play = cache(lambda option: self.trial.transcribed(option, self.hands))

    def check(self, text, about=None, worse=None):
        """`about` is the option whose tricks are counted, and `worse` a card's rival."""
        self.about, self.worse = about or self.best, worse
        for sentence in filter(None, re.split(r"(?<=\.) ", text)):
            opening = re.match(rf"With ({CARD}) led, ", sentence)
            rest = sentence[opening.end() if opening else 0 : -1]
            for kind, (regex, check) in KINDS.items():
                if found := regex.fullmatch(rest):
                    self.sentence, self.lead = sentence, opening and card_of(opening[1])
                    assert check(self, *found.groups()) is not False, sentence
                    SEEN[kind] += 1
                    break
            else:
                raise AssertionError(f"No check reads: {sentence}")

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

    def option_of(self, call):
        """Give the option for a call in words. After the auction there is only the best."""
        name = spelling(call.split()[-1])
        if not self.is_auction:
            assert name == self.deal.bid.name
            return self.best
        return self.verdict.option_for(PEEP if name == "peep" else self.rules.calls.index(name))

    def bid_of(self, option):
        return self.rules.contract(max(*option.calls, 1))

    def chips(self, option):
        """What the seat wins, counting its share of any pool."""
        return self.trial.worths_with([option], self.hands)[0][0] / self.trial.table.parts_a_chip

    def settled(self, option):
        """Give the deals in which a bid is settled."""
        deals = self.play(option)
        is_counted = self.declares(deals) | self.rules.every_bidder
        return type(deals)(*(column[is_counted] for column in deals))

    def declares(self, deals):
        return (deals.calls.argmax(axis=1) == self.seat) & deals.calls.any(axis=1)

    def made(self, option, deals, seat=None):
        target = self.bid_of(option).target
        tricks = deals.tricks[:, self.seat if seat is None else seat]
        return tricks >= target if target else tricks == 0

    def trumps_in(self, deals):
        """The trumps of each deal, by the rules."""
        joker, leads = self.rules.pack.cards & JOKER, deals.plays[:, 0]
        named = suits_of(leads)
        has_trumps = np.array([True, *(bid.trumps for bid in self.rules.ladder)])
        return named * has_trumps[deals.calls.max(axis=1)] | joker

    def tricks_in(self, deals):
        """List each trick's lead, its cards and the card that takes it."""
        trumps, tricks = self.trumps_in(deals)[:, None], []
        for trick in np.hsplit(np.minimum(deals.plays, JOKER), 5):
            has_trump = (trick & trumps).any(axis=1, keepdims=True)
            taker = (trick & np.where(has_trump, trumps, suits_of(trick[:, :1]))).max(axis=1)
            tricks.append((trick[:, 0], trick.sum(axis=1), taker))
        return tricks

    def taken(self, deals, cards):
        """Count the tricks that these cards of the seat's take."""
        own = cards & deals.hands_played[:, self.seat]
        return held(sum(taker for _, _, taker in self.tricks_in(deals)), own)

    def holds(self, fact, deals):
        """In which deals a fact is true, by its words."""
        if fact == "an opponent overcalls":
            return ~self.declares(deals)
        who, verb, what = re.fullmatch(
            r"(.+?) (doesn't have|doesn't bring|has|keeps|can't|can) (.+)", fact
        ).groups()
        if who == "the draw":
            hands = deals.stock[:, : self.bid_of(self.about).draw].sum(axis=1)[None]
        else:
            hands = deals.hands_played.T[self.seats_of(who)] & ~self.deal.played
        if verb == "keeps":
            hands, what = hands & self.tricks_in(deals)[-1][1], what[: -len(" to the last trick")]
        trumps = self.trumps_in(deals)
        if under := re.fullmatch("play under (.+)", what):
            card = card_of(under[1])
            can = (hands & suit_of(card) == 0) | (hands & suit_of(card) & card - 1 != 0)
            return can.all(axis=0) if verb == "can" else ~can.all(axis=0)
        if void := re.fullmatch(r"(no|ruff) (\w+)s", what):
            fits = hands & self.suit(void[2], trumps) == 0
            fits &= (hands & trumps != 0) | (void[1] == "no")
        else:
            fits = self.has(what, hands, trumps)
        is_denied = who.startswith("no ") or "n't" in verb
        return fits.any(axis=0) != is_denied

    def seats_of(self, who):
        seats = [seat for seat in range(self.deal.dealt_in) if seat != self.seat]
        if "declarer" in who:
            seats = [self.deal.declarer]
        elif "defender" in who:
            seats.remove(self.deal.declarer)
        assert (len(seats) == 1) == who.startswith("the "), who
        return seats

    def suit(self, word, trumps):
        return trumps if word == "trump" else CLUBS << SUIT_WORDS.index(word.lower())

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


def usually(happened):
    return bool(happened.mean() > 0.5 - ERRORS * np.sqrt(0.75 / len(happened)))


def _check_ending(reader, tricks, ending):
    """Check what follows a count of tricks: the plan, or what is missing."""
    deals, bid = reader.settled(reader.about), reader.bid_of(reader.about)
    trumps, lead = int(reader.trumps_in(deals)[0]), int(deals.plays[0, 0])
    own = trumps & int(deals.hands_played[0, reader.seat])
    if ending.startswith(",") and "draw" not in ending:
        assert tricks < bid.target and usually(reader.taken(deals, reader.hand) <= tricks)
    if ending.startswith(", but"):
        assert ending.endswith(f"a likely {ORDINALS[tricks]}") and not mask_of(ending) & own
    elif short := re.fullmatch(r", (\w+) short of (.+)", ending):
        assert NUMBERS[short[1]] + tricks == reader.bid_of(reader.option_of(short[2])).target
    elif ending == ", and the draw may bring more":
        assert bid.draw and reader.is_auction
    elif ending == ": draw trumps from the top":
        assert min(lead, JOKER) > reader.unseen & trumps
    elif ending.endswith("to force out any higher trump"):
        assert mask_of(ending) == lead == highest(own) < reader.unseen & trumps
    elif ending.endswith(" back"):
        assert cards_of(ending) == [lead, highest(own)]
    elif ending:
        assert reader.suit(re.fullmatch(r": make (\w+)s trumps", ending)[1], 0) & trumps


ENDING = "((?:, but|, and the draw|, \\w+ short|:).*|)"


@says(f"CARDS (?:is a|are WORD) sure tricks?(?:, and CARDS usually makes? it WORD)?{ENDING}")
def sure_cards(reader, sure, number, likely, total, ending):
    deals, tricks = reader.settled(reader.about), NUMBERS[number or "a"]
    assert tricks == len(cards_of(sure)) == reader.taken(deals, mask_of(sure)).min()
    if likely:
        tricks = NUMBERS[total]
        assert usually(reader.taken(deals, mask_of(sure) | mask_of(likely)) >= tricks)
    _check_ending(reader, tricks, ending)


@says(f"CARDS (usually takes?|are sure of) WORD tricks?{ENDING}")
def counted_tricks(reader, cards, verb, number, ending):
    deals = reader.settled(reader.about)
    taken, tricks = reader.taken(deals, mask_of(cards)), NUMBERS[number]
    assert taken.min() >= tricks if "sure" in verb else usually(taken >= tricks)
    assert tricks or usually(taken == 0)
    for card in cards_of(cards):  # none is a card that will be thrown
        assert (deals.hands_played[:, reader.seat] & card != 0).mean() > 0.7
    _check_ending(reader, tricks, ending)


@says("Even with CARDS as trumps, the hand usually takes no trick")
def no_tricks(reader, cards):
    deals = reader.settled(reader.about)
    assert mask_of(cards) == reader.hand & reader.trumps_in(deals)[0]
    return usually(deals.tricks[:, reader.seat] == 0)


@says("It all rests on the draw")
def all_drawn(reader):
    kept = reader.settled(reader.about).hands_played[:, reader.seat]
    return all((kept & card != 0).mean() < 0.9 for card in each(reader.hand))


@says("The hand lacks (.+)")
def lacks(reader, missing):
    deals = reader.settled(reader.about)
    named, times = np.unique(reader.trumps_in(deals), return_counts=True)
    trumps = int(named[times.argmax()])
    own = trumps & int(deals.hands_played[0, reader.seat])
    higher, sides = held(reader.unseen & trumps, -highest(own)), reader.hand & ~trumps
    truths = {
        "top trumps": higher > 1,
        "the top trump": higher == 1,
        f"a {ORDINALS[held(own, own) % 5]} trump": True,
        "a side ace": all(card < reader.unseen & suit_of(card) for card in each(sides)),
    }
    return all(truths[what] for what in re.split(", | and ", missing))


@says("The hand should lose every trick")
def safe_misere(reader):
    return bool((reader.settled(reader.about).tricks[:, reader.seat] == 0).mean() > 0.97)


@says("The hand usually (loses) every trick, with CARDS the likeliest to win one")
@says("Misère usually (fails), most often to a trick won by CARDS")
def misere_risk(reader, verb, cards):
    deals = reader.settled(reader.about)
    own, first = deals.hands_played[:, reader.seat], 0
    for _, _, taker in reversed(reader.tricks_in(deals)):
        first = np.where(taker & own, taker, first)
    assert usually((first == 0) == (verb == "loses"))
    named = np.count_nonzero(first & mask_of(cards))
    others = [np.count_nonzero(first & card) for card in each(reader.hand & ~mask_of(cards))]
    return bool(named >= 0.8 * max(others, default=0) - 10)


def _danger(reader, option, fact):
    deals, reader.about = reader.settled(option), option
    holds, made = reader.holds(fact, deals), reader.made(option, deals)
    assert holds.mean() < 0.9 and made[holds].mean() < made[~holds].mean(), reader.sentence
    assert not reader.lead or reader.lead == option.lead
    return holds, made


@says("The main danger(?: to CALL)? is that FACT")
def main_danger(reader, call, fact):
    about = reader.about
    _danger(reader, reader.option_of(call) if call else about, fact)
    reader.about = about


@says(
    r"When FACT \(RATE of (deals|the deals in which it stands)\), CALL is made RATE of the time, "
    "and otherwise RATE"
)
def danger_in_figures(reader, fact, chance, words, call, makes_if, makes_unless):
    holds, made = _danger(reader, reader.option_of(call), fact)
    assert words != "deals" or len(holds) > 0.98 * DEALS
    reader.rate(chance, holds)
    reader.rate(makes_if, made[holds])
    reader.rate(makes_unless, made[~holds])


@says(
    "(If it stands, )?CALL (?:can't fail|is made (?:only )?RATE of the time)(, overcalled or not)?"
    "(?:, (?:and|but) needs RATE to match CALL|(, which beats a pass)|: (.+))?"
)
def how_often_made(reader, stands, call, rate, overcalled, needs, other, pays, because):
    option = reader.option_of(call)
    deals, bid = reader.settled(option), reader.bid_of(option)
    made = reader.made(option, deals)
    assert stands or overcalled or reader.declares(reader.play(option)).mean() > 0.98
    assert not reader.lead or reader.lead == option.lead
    reader.rate(rate, made) if rate else np.testing.assert_(made.all())
    if pays:
        assert reader.chips(option).mean() > reader.chips(reader.option_of("pass")).mean() - 0.1
    if because:
        assert because.endswith(ORDINALS[bid.target - 1]) and usually(~made)
    if needs:  # were the bid made that often, its chips would be those of the other call
        stake = sum(reader.trial.table.at_stake(max(*option.calls, 1)))
        swing = len(made) / DEALS * stake * (reader.players - 1)
        own, theirs = reader.chips(option), reader.chips(reader.option_of(other))
        unpaired = ERRORS * np.sqrt(2 * theirs.var() / DEALS)
        gap = own - theirs + swing * (int(needs) / 100 - made.mean())
        reader.mean(0, gap, rounding=swing / 200 + unpaired)


@says("CALL (is safer, but )?is overcalled RATE of the time")
def overcalled_more(reader, call, is_safer, rate):
    options = reader.option_of(call), reader.best
    reader.rate(rate, ~reader.declares(reader.play(options[0])))
    own, best = (reader.made(option, reader.settled(option)) for option in options)
    return not is_safer or bool(own.mean() > best.mean())


def _stakes(reader, *calls):
    return [reader.trial.table.at_stake(max(*reader.option_of(own).calls, 1)) for own in calls]


@says("CALL wins only NUM chips? from each opponent, where CALL wins NUM(?: with the pool)?")
def wins_less(reader, worse, own, better, theirs):
    (less, _), (more, _) = _stakes(reader, worse, better)
    return float(own) == round(less, 1) < round(more, 1) == float(theirs)


@says("CALL loses NUM chips? to each opponent if it fails.*, where CALL loses NUM")
def loses_more(reader, worse, own, better, theirs):
    (_, more), (_, less) = _stakes(reader, worse, better)
    return float(own) == round(more, 1) > round(less, 1) == float(theirs)


@says("A pass loses NUM chips on average, and CALL only NUM")
def sacrifice(reader, passing, bid, own):
    assert float(own) < float(passing)
    for said, call in ((passing, "pass"), (own, bid)):
        reader.mean(said, -reader.chips(reader.option_of(call)))


@says("A peep (is|isn't) worth its price: RATE of the cards that the widow may be change the call")
def peep(reader, verb, rate):
    look = reader.option_of("peep")
    blind = [option for option in reader.verdict.values if not option.replies]
    replies = np.array([look.replies[position(card)] for card in each(reader.unseen)])
    changed = [100 * (replies != option.calls[-1]).mean() for option in blind]
    assert min(abs(own - int(rate.strip("<>"))) for own in changed) <= 1
    gain = reader.chips(look).mean() - max(reader.chips(option).mean() for option in blind)
    return bool((gain if verb == "is" else -gain) > -0.3)


def _choices(reader, verb, call, cards):
    if call:
        return [reader.option_of(call)]
    if verb and verb.lower().startswith("throwing"):
        return [reader.verdict.option_for(mask_of(cards))]
    if reader.is_auction:
        return [reader.best._replace(lead=card) for card in cards_of(cards)]
    return [reader.verdict.option_for(card) for card in cards_of(cards)]


@says("(?:It is close: )?(leading |throwing )?(?:CALL|CARDS) do(?:es)? about as well")
def close(reader, *choice):
    for option in _choices(reader, *choice):
        reader.mean(0, reader.chips(reader.best) - reader.chips(option), rounding=0.15)


@says("(leading |throwing )?(?:CALL|CARDS) costs about NUM chips?")
def cost(reader, verb, call, cards, chips):
    [option] = _choices(reader, verb, call, cards)
    rounding = 0.05 if float(chips) < 2 else 0.5
    reader.mean(chips, reader.chips(reader.best) - reader.chips(option), rounding + 0.05)


@says("CARDS (?:are equal leads|would do just the same)")
def equal_cards(reader, words):
    """No card that may still be played lies between them."""
    cards = mask_of(words) | (0 if reader.is_auction else reader.best.plays[-1])
    gone = reader.deal.played & ~reader.deal.winning_card | reader.deal.discards
    low, high = cards & -cards, 1 << position(cards)
    assert not cards & ~suit_of(low) & ~JOKER
    assert not (high - low) & suit_of(low) & ~reader.hand & ~gone


@says("(throwing )?CARDS (makes|beats) the bid RATE of the time, and (?:throwing )?CARDS RATE")
def success(reader, throwing, better, verb, own, worse, theirs):
    assert own != theirs and (verb == "makes") == (reader.seat == reader.deal.declarer)
    for cards, rate in ((better, own), (worse, theirs)):
        [option] = _choices(reader, throwing, None, cards)
        made = reader.made(option, reader.play(option), reader.deal.declarer)
        reader.rate(rate, made == (verb == "makes"))


@says("It matters (?:most )?when FACT(, which is likely)?")
def decider(reader, fact, is_likely):
    good, bad = (reader.play(option) for option in (reader.best, reader.worse))
    holds, gains = reader.holds(fact, good), (good.chips > bad.chips)[:, reader.seat]
    assert not is_likely or usually(holds)
    return usually(holds[gains]) and bool(holds.mean() < min(0.9, holds[gains].mean()))


@says("The declarer probably (has .+) left")
def declarers_trumps(reader, what):
    return 0.5 < float(reader.holds(f"the declarer {what}", reader.play(reader.best)).mean()) < 0.9


@says("The result is already sure, so no card changes the chips")
def decided(reader):
    return not np.ptp([reader.chips(option) for option in reader.verdict.values])


@says("All the others have passed, so a pass means playing for WORD")
def forced(reader, bid):
    calls = reader.play(reader.option_of("pass")).calls
    return bool((calls[:, reader.seat] == reader.rules.calls.index(spelling(bid))).all())


@says("You have no other call")
def no_other_call(reader):
    return len(reader.deal.legal) == 1
