// A deal that is being tapped in. It is only ever written as a typed line, which the server reads.

import { table } from "./table.js";
import { BLANK, bare, HAND_SIZE, inHandOrder } from "./words.js";

/** @typedef {"hand" | "widow" | "drawn" | "thrown" | "plays"} Pile */

export class Entry {
  players = table.players;
  /** Yours. Seats count from 0. */
  seat = 0;
  /** @type {Call[]} */
  calls = [];
  /** @type {number[]} */
  peeps = [];
  /** @type {Record<Pile, Card[]>} `drawn` leaves out a widow that you peeped at. */
  piles = { hand: [], widow: [], drawn: [], thrown: [], plays: [] };
  pool = "";
  stakes = 1;
  /** It is `made`, `down`, or empty. */
  result = "";

  /**
   * Begin the deal that follows one. The deal passes to the left, so you call one place sooner.
   * @param {ReadDeal} [last]
   */
  static after(last) {
    const entry = new Entry();
    if (last?.seat) [entry.players, entry.seat] = [last.players, (last.seat - 2 + last.players) % last.players];
    return entry.makeLegal();
  }

  /**
   * Give the taps that write this very line, or null if it says something that they would lose.
   * @param {string} line
   * @param {ReadDeal} deal
   */
  static of(line, deal) {
    if (!deal.seat || deal.seat > deal.hands.length) return null;
    const entry = Object.assign(new Entry(), {
      players: deal.players,
      seat: deal.seat - 1,
      calls: deal.calls,
      peeps: deal.peeps.map((seat) => seat - 1),
      pool: `${deal.pool ?? ""}`,
      stakes: deal.stakes,
      result: deal.success === null ? "" : deal.success ? "made" : "down",
    });
    const known = (/** @type {Card[]} */ cards) => cards.filter((card) => card !== BLANK);
    const seen = line.includes("widow") ? 1 : 0;
    entry.piles = {
      hand: [...deal.hands[entry.seat]],
      widow: deal.stock.slice(0, seen),
      drawn: known(deal.stock.slice(seen)),
      thrown: line.includes("threw") ? known(deal.discards) : [], // the reader may have worked them out
      plays: [...deal.plays],
    };
    return entry.makeLegal().line === line.trim() ? entry : null;
  }

  get dealtIn() {
    return table.dealtInAt(this.players);
  }

  get contract() {
    return table.contractOf(this.calls, this.players);
  }

  get isPlayed() {
    return this.contract.seat !== undefined;
  }

  /** @param {number} seat */
  callsFor(seat) {
    return table.legalCalls(this.calls.slice(0, seat));
  }

  /** @param {number} seat */
  mayPeep(seat) {
    return Boolean(table.rules.peep) && this.callsFor(seat).length > 1;
  }

  /** Fit the seats to the table, and make each call that isn't legal after those before it a pass. */
  makeLegal() {
    const wanted = this.calls;
    this.players = Math.min(this.players, Math.max(...table.rules.sizes));
    this.seat = Math.min(this.seat, this.dealtIn - 1);
    this.calls = [];
    for (let seat = 0; seat < this.dealtIn; seat++)
      this.calls.push(this.callsFor(seat).includes(wanted[seat]) ? wanted[seat] : "pass");
    this.peeps = this.peeps.filter((seat) => seat < this.dealtIn && this.mayPeep(seat));
    return this;
  }

  /**
   * Say how many cards a pile has room for after these calls.
   * @param {Pile} pile
   * @returns {number}
   */
  room(pile) {
    const { seat, call } = this.contract;
    const draw = seat === this.seat ? table.rules.bids[call].draw : 0;
    const widow = this.peeps.includes(this.seat) ? 1 : 0;
    const plays = this.isPlayed ? HAND_SIZE * this.dealtIn : 0;
    return { hand: HAND_SIZE, widow, drawn: Math.max(draw - widow, 0), thrown: draw, plays }[pile];
  }

  /**
   * Cards that the calls leave no room for are set aside, and come back if a slip in the calls is mended.
   * @param {Pile} pile
   */
  cards(pile) {
    return this.piles[pile].slice(0, this.room(pile));
  }

  /** Your hand, with any cards that you drew. */
  get held() {
    const drawn = this.room("thrown") ? [...this.cards("widow"), ...this.cards("drawn")] : [];
    return [...this.cards("hand"), ...drawn];
  }

  /**
   * Say whether a card may go on a pile, or come off it.
   * @param {Pile} pile
   * @param {Card} card
   */
  allows(pile, card) {
    const isIn = (/** @type {Pile} */ other) => this.cards(other).map(bare).includes(card);
    if (pile === "plays") return !isIn("plays") && !isIn("thrown");
    if (pile === "thrown") return this.held.includes(card);
    return isIn(pile) || !(isIn("hand") || isIn("widow") || isIn("drawn"));
  }

  /**
   * Put a card on a pile, or take it off again.
   * @param {Pile} pile
   * @param {Card} card
   */
  tap(pile, card) {
    const cards = this.cards(pile);
    if (pile !== "plays" && cards.includes(card)) this.piles[pile] = cards.filter((own) => own !== card);
    else if (cards.length < this.room(pile) && this.allows(pile, card)) this.piles[pile] = [...cards, card];
  }

  /** What must still be given before the deal can be read. */
  get lack() {
    const left = HAND_SIZE - this.cards("hand").length;
    if (left) return left < HAND_SIZE ? `Tap your cards: ${left} to go.` : "Tap your five cards.";
    const isForPool = table.rules.has_pool && this.isPlayed && table.rules.pool_bids.includes(this.contract.call);
    return isForPool && !this.pool ? "This bid plays for the pool: fill in its chips." : "";
  }

  get line() {
    const hand = `Me: ${inHandOrder(this.cards("hand")).join(" ")}`;
    const hands = this.calls.map((_, seat) => (seat === this.seat ? hand : BLANK));
    if (this.dealtIn < this.players) hands.push("out");
    const calls = this.calls.map((call, seat) => (this.peeps.includes(seat) ? `peep ${call}` : call));
    const play = [...this.cards("plays"), this.isPlayed ? this.result : ""].join(" ").trim();
    return [hands.join(" / "), [calls.join(" "), ...this.#exchange()].join(", "), play].join(" | ").trim();
  }

  #exchange() {
    const [widow, drawn, thrown] = [this.cards("widow"), this.cards("drawn"), this.cards("thrown")];
    const filled = (/** @type {Card[]} */ cards) =>
      Array.from({ length: this.room("thrown") }, (_, at) => cards[at] ?? BLANK).join(" ");
    const said = {
      pool: table.rules.has_pool && this.pool,
      stakes: table.rules.all_pass === "double" && this.stakes > 1 && this.stakes,
      widow: widow.join(),
      drew: drawn.length && filled([...widow, ...drawn]),
      threw: thrown.length && filled(thrown),
    };
    return Object.entries(said).flatMap(([word, value]) => (value ? [`${word} ${value}`] : []));
  }
}
