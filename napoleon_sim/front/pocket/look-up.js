// A look-up: every figure was worked out when the page was made.

import { cardText, HAND_SIZE, SUITS, suitName } from "../state/words.js";
import { keptFor } from "./discard.js";
import { JOKER, nameOf, numberOf, sum } from "./numbers.js";
import { PEEPED } from "./turn.js";

/** @typedef {import("./turn.js").Turn} Turn */
/** @typedef {Awaited<ReturnType<typeof unpack>>} Tables */

const [BLIND, CHOOSING, NO_USE, OF_USE] = [0, 1, 2, 3];

/** @param {PocketData} data */
export async function unpack(data) {
  const packed = new Blob([Uint8Array.from(atob(data.tables), (letter) => letter.charCodeAt(0))]);
  const bytes = new Uint8Array(
    await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer(),
  );
  let at = 0;
  /** @param {Int32Array | Int16Array | Uint16Array | Uint8Array} numbers */
  function fill(numbers, isDifferences = false) {
    for (let plane = 0; plane < numbers.BYTES_PER_ELEMENT; plane++) {
      for (let index = 0; index < numbers.length; index++) numbers[index] |= bytes[at++] << (8 * plane);
    }
    if (isDifferences) for (let index = 1; index < numbers.length; index++) numbers[index] += numbers[index - 1];
    return numbers;
  }
  return {
    keys: fill(new Int32Array(data.classes), true),
    groups: fill(new Uint16Array(data.classes)),
    leads: fill(new Uint8Array(data.classes * (data.calls.length - 1))),
    isProved: fill(new Uint8Array(data.classes * (data.calls.length - 1))),
    chips: fill(new Int16Array(sum(data.rows) * data.groups), true),
  };
}

/**
 * Rank the suits of some cards from the worst to the best: by length, and then by high cards.
 * @param {number[]} cards
 */
function suitsInOrder(cards) {
  const strengths = [0, 1, 2, 3].map((suit) =>
    sum(cards.filter((card) => card !== JOKER && (card & 3) === suit).map((card) => 2 ** 13 + 2 ** (card >> 2))),
  );
  return [0, 1, 2, 3].sort((one, other) => strengths[one] - strengths[other]);
}

/**
 * The tables know a hand with its best suit as spades, its next as hearts, and so on.
 * @param {Tables} tables
 * @param {number[]} five
 */
function inTableOrder(tables, five) {
  const suits = suitsInOrder(five);
  /** @param {number} card */
  const renamed = (card) => (card === JOKER ? card : (card & ~3) + suits.indexOf(card & 3));
  const cards = [...five].sort((one, other) => renamed(one) - renamed(other));
  const key = sum(cards.map((card, place) => renamed(card) * (JOKER + 1) ** place));
  return { cards, best: suits[3], at: tables.keys.indexOf(key) };
}

/**
 * After a peep the tables go by the best suit from its top, and then the highest other cards.
 * @param {number[]} six
 */
function bestFive(six) {
  const best = suitsInOrder(six)[3];
  const side = six.filter((card) => card !== JOKER && (card & 3) !== best);
  const least = Math.min(...(side.length ? side : six));
  return six.filter((card) => card !== least);
}

/**
 * Give each move that may be made, with the chips that it can expect.
 * @param {Tables} tables
 * @param {Turn} turn
 */
function options(tables, turn) {
  const { data, calls, stage } = turn;
  /** @param {number} sight */
  const pointFor = (sight) => data.points[[sight, ...calls].map((each) => each.toString(16)).join("")];
  /** @type {(sight: number, row: number, at: number) => number} */
  const chipsAt = (sight, row, at) => {
    const first = sum(data.rows.slice(0, pointFor(sight)[0]));
    return tables.chips[(first + row) * data.groups + tables.groups[at]] * data.step;
  };
  const hand = turn.hand.map(numberOf);
  const dealt = hand.slice(0, HAND_SIZE);
  const kept = stage === PEEPED ? bestFive(hand) : dealt;
  const found = turn.legalCalls.map((call, row) => {
    const cards = call && !data.bids[call].draw ? dealt : kept; // only a draw brings the widow in
    const sight = stage !== PEEPED ? BLIND : cards.includes(hand[HAND_SIZE]) ? OF_USE : NO_USE;
    const { at } = inTableOrder(tables, cards);
    const isProved = tables.isProved[(Math.max(call, 1) - 1) * data.classes + at];
    const [least, most] = data.limits[pointFor(sight)[1]][row][isProved];
    return { call, name: data.calls[call], chips: Math.min(Math.max(chipsAt(sight, row, at), least), most) };
  });
  if (!data.hasPeep || stage === PEEPED || found.length === 1) return found;
  const { at } = inTableOrder(tables, dealt);
  const gain = chipsAt(CHOOSING, 1, at) - chipsAt(CHOOSING, 0, at);
  return [...found, { call: PEEPED, name: "Peep", chips: Math.max(...found.map((each) => each.chips)) + gain }];
}

/**
 * Write a card so that a phone doesn't draw its suit as an emoji.
 * @param {Card} card
 */
export const shown = (card) => cardText(card).replace(/[♠♥♦♣]/, "$&\ufe0e");

/**
 * Say what to throw, if anything, and what to lead.
 * @param {Tables} tables
 * @param {Turn} turn
 * @param {number} call
 */
function playOf(tables, { data, hand }, call) {
  const bid = data.bids[call];
  const held = hand.slice(0, HAND_SIZE + bid.draw).map(numberOf);
  const kept = bid.draw ? keptFor(bid, held, data.pack.map(numberOf)) : held;
  const { cards, best, at } = inTableOrder(tables, kept);
  const lead = cards[tables.leads[(call - 1) * data.classes + at]];
  const naming = lead === JOKER && bid.trumps ? `, naming ${suitName(SUITS[3 - best])}` : "";
  const thrown = held
    .filter((card) => !kept.includes(card))
    .map(nameOf)
    .map(shown)
    .join(" ");
  return `${thrown && `throw ${thrown} and `}lead ${shown(nameOf(lead))}${naming}`;
}

/**
 * @param {Tables} tables
 * @param {Turn} turn
 * @param {number} call
 */
function adviceFor(tables, turn, call) {
  if (call === PEEPED) return "Peep.";
  if (!call) return "Pass.";
  const { bids, calls, hasPeep } = turn.data;
  if (!bids[call].draw) return `Bid ${calls[call]} and ${playOf(tables, turn, call)}.`;
  if (turn.cardsWanted === HAND_SIZE + bids[call].draw) return `Bid ${calls[call]}, ${playOf(tables, turn, call)}.`;
  return `Bid ${calls[call]}${hasPeep && turn.stage !== PEEPED ? ", and don't peep" : ""}.`;
}

/**
 * Give the advice, or say what is still to be tapped.
 * @param {Tables} tables
 * @param {Turn} turn
 * @returns {{ verdict: string, options?: { name: string, chips: number, isBest: boolean }[] }}
 */
export function answerTo(tables, turn) {
  const { data, hand, stage } = turn;
  const missing = turn.cardsWanted - hand.length;
  if (!hand.length) return { verdict: "Tap your five cards." };
  if (hand.length < HAND_SIZE) return { verdict: `Tap ${HAND_SIZE - hand.length} more.` };
  if (missing) return { verdict: stage === PEEPED ? "Tap the widow." : `Tap ${missing} more that you drew.` };
  if (data.bids[stage]) return { verdict: `${playOf(tables, turn, stage).replace(/^t/, "T")}.` };
  const every = options(tables, turn);
  const best = every.reduce((one, other) => (other.chips > one.chips ? other : one));
  const call = best.call || Number(data.mustPlay && turn.isLastToSpeak && !sum(turn.calls));
  return {
    verdict: adviceFor(tables, turn, call),
    options: every.map((own) => ({ ...own, isBest: own.call === call })),
  };
}
