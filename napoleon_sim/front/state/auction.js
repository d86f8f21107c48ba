// The calls of the deal that advice is asked about, and which seat is yours.

import { table } from "./table.js";

export const auction = {
  /** Those from yours on matter only for advice in play. */
  calls: /** @type {Call[]} */ ([]),
  /** It counts from 0. */
  seat: 0,
  /** Give every seat a call that is legal after those before it, which failing any other is a pass. */
  makeLegal() {
    const wanted = auction.calls;
    auction.seat = Math.min(auction.seat, table.dealtIn - 1);
    auction.calls = [];
    for (let seat = 0; seat < table.dealtIn; seat++) {
      auction.calls.push(table.legalCalls(auction.calls).includes(wanted[seat]) ? wanted[seat] : "pass");
    }
  },
  /**
   * Give a person's seat, counted from 1.
   * @param {Person} who
   */
  seatOf: (who) => ((auction.seat + who) % table.players) + 1,
};
