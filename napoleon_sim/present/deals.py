"""A deal that is laid open, in words."""

from napoleon_sim.analysis.double_dummy import DoubleDummy
from napoleon_sim.errors import listed
from napoleon_sim.present import display
from napoleon_sim.present.account import Account
from napoleon_sim.rules.cards import pretty
from napoleon_sim.rules.contracts import titled


def double_dummy_account(found: DoubleDummy) -> Account:
    leads = found.leads
    best = leads[leads.tricks == leads.tricks[0]]
    cards = "Any lead" if len(best) == len(leads) else listed(best.lead.map(pretty))
    aim = f"playing {titled(found.bid)}" if found.contract.is_misere else "taking all it can"
    if found.contract.draw:
        aim += ", with the five that it kept"
    if found.contract.leads_lowest:
        aim += ", and opening with the lowest of a suit"
    return Account(
        found,
        f"{cards} takes {display.plural(int(best.tricks[0]), 'trick')}.",
        [display.table({"Lead": leads.lead.map(pretty), "Tricks": leads.tricks})],
        f"{found.players} players, {found.rules} rules, the first hand {aim}. "
        "Exact, with every card face up.",
        leads,
    )
