"""Why a bid is made or lost, and why one call, lead or card is better than another.

The first of an answer's deals are played again with every card kept. Some pick what to say, and the
others must bear it out, so the reasons are sampled even where the answer is exact. tests/reasons
reads each sentence back from its words alone, and checks it on fresh deals.

A call is explained against the one that tempts. A lead, a card or a discard is explained against a
beginner's choice if that costs chips, and otherwise against the best of those that do. The calls
are also valued briefly against `cautious` and `bold`, and another is mentioned if it gains half a
chip.
"""
