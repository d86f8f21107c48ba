// The turn that the pocket page is asked about. It outlasts a reload.

import { keptForThisTab } from "../state/storage.js";
import { HAND_SIZE } from "../state/words.js";

export const [DEALT, PEEPED] = [0, -1];

export class Turn {
  /** @type {Card[]} The five that were dealt, and then any that were seen or drawn. */
  hand = [];
  /** @type {number[]} */
  calls = [];
  /** It is `DEALT`, `PEEPED`, or the bid for which cards were drawn. */
  stage = DEALT;

  /** @param {PocketData} data */
  constructor(data) {
    this.data = data;
    // A turn at another table would make no sense here.
    this.key = `nap-pocket ${JSON.stringify([data.players, data.pack.length, data.calls, data.legal, data.hasPeep, data.bids.map((bid) => bid?.draw)])}`;
    Object.assign(this, JSON.parse(keptForThisTab.get(this.key) ?? "{}"));
  }

  get legalCalls() {
    return this.data.legal[Math.max(0, ...this.calls)];
  }

  get cardsWanted() {
    return HAND_SIZE + (this.stage === PEEPED ? 1 : (this.data.bids[this.stage]?.draw ?? 0));
  }

  get isLastToSpeak() {
    return this.calls.length === this.data.players - 1;
  }

  /** The peep and the draws, by which more than five cards may be held. */
  get stages() {
    const draws = this.legalCalls.filter((call) => this.data.bids[call]?.draw);
    return this.data.hasPeep && this.legalCalls.length > 1 ? [PEEPED, ...draws] : draws;
  }

  /** @param {{ hand?: Card[], calls?: number[], stage?: number }} changes */
  change({ hand = this.hand, calls = this.calls, stage = DEALT }) {
    [this.calls, this.stage] = [calls, stage];
    this.hand = hand.slice(0, this.cardsWanted);
    keptForThisTab.set(this.key, JSON.stringify({ hand: this.hand, calls, stage }));
  }

  /**
   * Take a tap on the pack, and say whether there was room for it.
   * @param {Card} card
   */
  tap(card) {
    const isHeld = this.hand.includes(card);
    if (!isHeld && this.hand.length === this.cardsWanted) return false;
    this.change({ hand: isHeld ? this.hand.filter((own) => own !== card) : [...this.hand, card], stage: this.stage });
    return true;
  }
}
