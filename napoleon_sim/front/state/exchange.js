// For advice: the widow that you have seen, and the cards that you drew and threw as declarer.

import { auction } from "./auction.js";
import { table } from "./table.js";

let peeped = "";
/** @type {Card[]} */
let tapped = [];
/** @type {Card[]} */
let thrown = [];

const seen = () => (table.rules.peep && peeped ? [peeped] : []);

export const exchange = {
  get peeped() {
    return peeped;
  },
  set peeped(card) {
    peeped = card;
  },
  /** How many cards you draw after the calls as they stand. */
  get size() {
    const { seat, call } = table.contractOf(auction.calls);
    return seat === auction.seat ? table.rules.bids[call].draw : 0;
  },
  get drawn() {
    return [...new Set([...seen(), ...tapped])].slice(0, exchange.size);
  },
  get discarded() {
    return thrown.slice(0, exchange.size);
  },
  get isDone() {
    return exchange.drawn.length + exchange.discarded.length === 2 * exchange.size;
  },
  /** What the next tap on the pack will mean. */
  get instruction() {
    const { size, drawn, discarded, isDone } = exchange;
    if (isDone) return "Tap each card as it falls, yours too";
    return drawn.length < size
      ? `Tap what you drew: ${size - drawn.length} to go`
      : `Tap what you throw: ${size - discarded.length} to go`;
  },
  /** The latest tap that can be taken back. */
  get last() {
    return exchange.discarded.at(-1) ?? exchange.drawn.slice(seen().length).at(-1);
  },
  /**
   * A tap is a card drawn until all those are known, and then a card thrown.
   * @param {Card} card
   * @param {Card[]} hand
   */
  take(card, hand) {
    const isHeld = [...hand, ...exchange.drawn].includes(card);
    if (exchange.drawn.length < exchange.size) {
      if (!isHeld) tapped.push(card);
    } else if (isHeld && !thrown.includes(card)) thrown.push(card);
  },
  undo() {
    const { last, drawn, discarded } = exchange;
    if (discarded.length) thrown = discarded.slice(0, -1);
    else tapped = drawn.slice(seen().length).filter((card) => card !== last);
  },
  /**
   * As a request's fields.
   * @param {boolean} isInPlay
   */
  fields: (isInPlay) => ({
    peeped: seen().join(),
    ...(isInPlay && { drawn: exchange.drawn.join(" "), discarded: exchange.discarded.join(" ") }),
  }),
  /** @param {(field: string) => Card[]} words Gives the cards of one such field. */
  set(words) {
    [peeped, tapped, thrown] = [words("peeped")[0] ?? "", words("drawn"), words("discarded")];
  },
};
