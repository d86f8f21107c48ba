"""Solving the auction, and measuring how far a bidder is from solved.

A solve has these steps, of which the first and fourth use floating point, so another processor may
differ in a few close calls.

- It sizes up the hands: 1.5 million deals for each contract, and for defence, are smoothed into
  chances by a small network. A smaller target takes more deals, and a smaller pack fewer.
- It halves the group whose hands differ most in worth, until there are half as many as were asked
  for. With two players the hands' shapes count too, as a lone opponent's call says so much.
- It tries every call. When only the declarer is settled, a contract that is far from a group's best
  isn't played, but drawn from the group's chance. When every bidder is settled, or the player is
  `search` or a user's, the play may depend on the whole auction, so each is played out.
- It minimises regret by sampled CFR. A call's gain for a group leans on its trend across groups,
  which lets rare auctions be bid sensibly. The answer is the average strategy, in 240ths, and a
  chance under 2% is dropped.
- Up to three times, it halves the groups whose hands disagree most about the best call.
- It measures its exploitability on fresh deals, and ends at the first check whose interval is under
  the target. Such a check has at least 250,000 deals, as fewer would find too little.

`exploit` takes the first three steps with 2,000 groups, which it splits into as many as 8,000, and
plays every contract. So it tells hands apart more finely than a solve does.
"""
