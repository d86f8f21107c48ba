// The five cards that expert keeps after a draw, as in strategies/players/expert/discards.py.

import { JOKER, sum } from "./numbers.js";

/**
 * Try each suit as trumps, and keep what is worth most beside the best of them.
 * @param {PocketBid} bid
 * @param {number[]} held
 * @param {number[]} pack
 */
export function keptFor(bid, held, pack) {
  const worths = bid.worths ?? [];
  const unseen = pack.filter((card) => !held.includes(card));
  const suits = bid.trumps
    ? [0, 1, 2, 3].filter((suit) => held.some((card) => card !== JOKER && (card & 3) === suit))
    : [null];
  const ways = suits.map((trumps) => {
    /** @param {number} card */
    const suitOf = (card) => (card === JOKER || (card & 3) === trumps ? 4 : card & 3);
    /** @type {(card: number, cards: number[]) => number} */
    const before = (card, cards) =>
      cards.filter((other) => suitOf(other) === suitOf(card) && (bid.target ? other > card : other < card)).length;
    /** @type {(card: number, kept: number[]) => number} */
    const worthOf = (card, kept) => {
      const worth = worths[Number(suitOf(card) === 4)][Math.min(before(card, kept), 4)][before(card, unseen)];
      const higher = kept.filter((other) => suitOf(other) === 4 && other > card);
      if (!bid.leadsLowest || !bid.target || suitOf(card) !== 4 || !higher.length) return worth;
      return worth + worths[1][0][before(card, unseen)] - worths[1][0][before(Math.min(...higher), unseen)];
    };

    /**
     * Of the cards that come last in their suits, give the one that is worth least.
     * @param {number[]} kept
     */
    function least(kept) {
      const bySuit = [0, 1, 2, 3, 4].map((suit) => kept.filter((card) => suitOf(card) === suit));
      const spare = bySuit.filter((cards, suit) => cards.length > Number(bid.trumps && suit === 4));
      const lasts = spare.map((cards) => (bid.target ? Math.min(...cards) : Math.max(...cards)));
      const ofTooMany = lasts[spare.findIndex((cards) => cards.length > 5)];
      return ofTooMany ?? lasts.reduce((one, other) => (worthOf(other, kept) < worthOf(one, kept) ? other : one));
    }

    let kept = held;
    while (kept.length > 5) {
      const thrown = least(kept);
      kept = kept.filter((card) => card !== thrown);
    }
    return { kept, worth: sum(kept.map((card) => worthOf(card, kept))) };
  });
  return ways.reduce((one, other) => (other.worth >= one.worth ? other : one)).kept;
}
