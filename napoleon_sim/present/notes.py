"""What an answer had to assume, in words."""

from napoleon_sim.analysis.advice.notes import Note, NoteKind
from napoleon_sim.present.display import plural
from napoleon_sim.rules.cards import name, pretty
from napoleon_sim.rules.contracts import titled
from napoleon_sim.rules.score import Score


def worded(notes: list[Note]) -> list[str]:
    return list(dict.fromkeys(_sentence(note) for note in notes))


def _sentence(note: Note) -> str:
    whose, like = f"Seat {note.seat + 1}'s {titled(note.call)}", titled(note.like)
    who = f"the bidder {note.detail}" if note.detail else "it"
    opening = like if like == "pass" else f"open {like}"
    cause = f"{note.who} hardly ever {'passes' if note.call == 'pass' else 'bids that'} there"
    if note.is_blocked:
        cause = f"next to no deal with the known cards has {note.who} call that"
    return {
        NoteKind.ODD_CARD: f"Seat {note.seat + 1}'s {pretty(name(note.card or 1))} is an odd card: "
        f"{note.who} would seldom play it there, so less is read into it.",
        NoteKind.CARDS_UNREAD: "Next to no deal fits the way that the cards were played, so "
        "nothing is read into anyone's choice of card.",
        NoteKind.AS_IF_SHUFFLED: "The model of the unshuffled pack doesn't reach this position, so "
        "the unseen cards are dealt as if it were shuffled.",
        NoteKind.AT_MOST: f"{whose} is read as any hand with which it would call no more than "
        f"{like}, because {cause}.",
        NoteKind.AS_OPENING: (
            f"{whose} is read as a hand with which {who} would {opening}, because {cause}."
        ),
        NoteKind.ANY_HAND: f"{whose} is read as any hand, because {cause}.",
        NoteKind.FEW_HANDS: f"{whose} fits only {plural(note.number, 'hand')}; much rests on that.",
        NoteKind.NO_PEEP: "These are the calls without a peep, which is valued only for one hand.",
        NoteKind.GAVE_UP: f"Sampling stopped at {note.number:,} deals, as deals that fit take "
        "long to find: ask for more deals to narrow the intervals.",
    }[note.kind]


def score_note(score: Score) -> str:
    ties = "A tied match counts as an equal share of a win."
    if not score.rounds_left:
        assumed = "The others are assumed to play for chips, not to the score."
        return f"This is the last round. {assumed} {ties}"
    return (
        f"The others are assumed to play for chips, and so are you in the "
        f"{plural(score.rounds_left, 'round').removeprefix('1 ')} left. {ties}"
    )
