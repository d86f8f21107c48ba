// The table as it stood after some of a deal's events.

import { NAMES, poolAfter, sitsOut, YOU } from "./story.js";
import { bare, callName, cardText, HAND_SIZE, inHandOrder, plural, signed, suitName } from "./words.js";

/** @typedef {ReturnType<typeof sceneOf>} Scene */

/** @param {Position | Match} state */
export const isSettled = (state) => "hands" in state && state.hands.length > 0;

/**
 * Give the plays of the tricks that have been swept up, and those of the one on the table.
 * @param {Position} state
 * @param {DealEvent[]} events
 */
export function playsOf({ dealt_in: size }, events) {
  const plays = events.filter((event) => event.card);
  const swept = Math.max(plays.length - (plays.length % size || size), 0);
  return { earlier: plays.slice(0, swept), trick: plays.slice(swept) };
}

/**
 * @param {Position} state
 * @param {DealEvent[]} events
 */
const isAuctionOver = (state, events) => events.filter((event) => event.call).length === state.dealt_in;

/**
 * Give the cards that an opponent holds: those that you may see, and how many are face down.
 * @param {Position | Match} state
 * @param {Person} who
 * @param {DealEvent[]} events
 * @param {"play" | "result" | "lesson"} view
 */
function cardsOf(state, who, events, view) {
  if (who === YOU || sitsOut(state, who)) return { faceUp: [], faceDown: 0 };
  const own = view === "result" ? [] : events.filter((event) => event.who === who);
  const played = own.flatMap(({ card }) => (card ? [bare(card)] : []));
  // Of a declarer who draws, only the cards that were kept are known.
  const isYetToDraw = view === "lesson" && who === state.declarer && state.draw && !own.some((event) => event.discards);
  const known = view !== "play" && "hands" in state && !isYetToDraw ? state.hands[who] : [];
  const faceUp = inHandOrder(known.filter((card) => !played.includes(card)));
  return { faceUp, faceDown: HAND_SIZE - played.length - faceUp.length };
}

/**
 * @param {Position | Match} state
 * @param {Person} who
 * @param {DealEvent[]} events
 * @param {"play" | "result" | "lesson"} view
 */
function personOf(state, who, events, view) {
  const own = events.filter((event) => event.who === who);
  const call = own.find((event) => event.call)?.call;
  const paid = own.find((event) => event.peep)?.peep ?? 0;
  const isDeclarer = isAuctionOver(state, events) && who === state.declarer;
  let said = paid ? "Peeps" : "";
  if (call) said = `${call === "pass" ? "Pass" : `Bid ${callName(call)}`}${paid ? ", peeped" : ""}`;
  if (isDeclarer) said = `Plays ${callName(state.contract)}`;
  if (sitsOut(state, who)) said = "Sits out";
  let chips = "";
  if ("chips" in state) {
    const [before, after] = [state.chips_before[who], state.chips[who]];
    chips = view === "result" ? `${after} (${signed(after - before)})` : plural(before - paid, "chip");
  }
  const tricks = events.filter((event) => event.taken_by === who).length;
  return {
    who,
    name: NAMES[who],
    isDealer: who === state.dealer,
    isDeclarer,
    said,
    chips,
    tricks,
    ...cardsOf(state, who, events, view),
  };
}

/**
 * Say what the deal is played for, and what you know of the cards that are out of it.
 * @param {Position} state
 * @param {DealEvent[]} events
 * @param {number} pool
 */
function atStake(state, events, pool) {
  const thrown = events.find((event) => event.who === YOU && event.discards)?.discards;
  const hasPeeped = events.some((event) => event.who === YOU && event.peep);
  const facts = [
    state.pool_before !== null && `Pool: ${plural(pool, "chip")}`,
    state.stakes > 1 && `Stakes ×${state.stakes}`,
    thrown
      ? `You threw ${thrown.map(cardText).join(" ")}`
      : hasPeeped && state.widow && `Widow: ${cardText(state.widow)}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

/**
 * Set the scene after the first `shown` events. In a `result` the hands lie open, and in a `lesson` what was left of them.
 * @param {Position | Match} state
 * @param {number} shown
 * @param {"play" | "result" | "lesson"} view
 */
export function sceneOf(state, shown = state.events.length, view = "play") {
  const events = state.events.slice(0, shown);
  const lead = events.find((event) => event.card)?.card;
  const gone =
    view === "result"
      ? events.flatMap((event) => event.discards ?? [])
      : events.flatMap((event) => event.discards ?? bare(event.card ?? ""));
  const { trick } = playsOf(state, events);
  const winner = trick.at(-1)?.taken_by;
  const trumps = lead && state.has_trumps ? `Trumps: ${suitName(lead)}` : "No trumps";
  return {
    contract: lead ? trumps : `${state.rules} rules`,
    atStake: atStake(state, events, view === "result" && "pool" in state ? state.pool : poolAfter(state, events)),
    people: Array.from({ length: state.players }, (_, who) => personOf(state, who, events, view)),
    trick: trick.map(({ who, card = "" }) => ({ who, card, wins: who === winner })),
    held: [...state.dealt, ...(isAuctionOver(state, events) ? state.drawn : [])].filter((card) => !gone.includes(card)),
  };
}

/**
 * A puzzle offers only a few of the ways to throw several cards.
 * @param {Position} state
 */
export const hasSetDiscards = (state) =>
  state.phase === "discarding" && state.draw > 1 && state.legal.length < state.dealt.length;
