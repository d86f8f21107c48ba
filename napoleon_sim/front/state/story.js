// A deal in words, for the table.

import { callName, cardName, cardText, listed, plural } from "./words.js";

export const NAMES = ["You", "Ney", "Murat", "Soult", "Davout", "Lannes", "Suchet"]; // the Emperor's marshals
export const YOU = 0;

/**
 * @param {Person} who
 * @param {string} verb
 */
const does = (who, verb) => `${NAMES[who]} ${verb}${who === YOU ? "" : verb.endsWith("s") ? "es" : "s"}`;
/** @param {Card[]} cards */
const inARow = (cards) => cards.map(cardText).join(" ");
/** @param {...unknown} all */
const sentences = (...all) => all.filter(Boolean).join(" ");

/**
 * @param {Position} state
 * @param {Person} who
 */
export const sitsOut = (state, who) => who === state.dealer && state.dealt_in < state.players;

/**
 * One event of a deal, in words.
 * @param {Position} state
 * @param {DealEvent} event
 */
export function told(state, event) {
  const { who, call, card, peep, discards, taken_by: taker } = event;
  if (card)
    return `${does(who, "play")} the ${cardName(card)}.${taker === undefined ? "" : ` ${does(taker, "take")} the trick.`}`;
  if (peep)
    return `${does(who, "pay")} ${plural(peep, "chip")} to peep.${who === YOU ? ` The widow is the ${cardName(state.widow ?? "")}.` : ""}`;
  if (discards)
    return who === YOU
      ? `You throw ${inARow(discards)}.`
      : `${does(who, "draw")} ${plural(state.draw, "card")} and discards.`;
  if (state.forced && event === state.events.findLast((each) => each.call)) {
    return `All pass, so ${state.declarer === YOU ? "you" : NAMES[state.declarer ?? YOU]} must play for ${callName(state.contract)}.`;
  }
  return call === "pass" ? `${does(who, "pass")}.` : `${does(who, "bid")} ${callName(call ?? null)}.`;
}

/** @param {Match} state */
export function dealing(state) {
  const paid = state.dues[YOU];
  return sentences(
    paid && `You put ${plural(paid, "chip")} in the pool.`,
    sitsOut(state, YOU) ? "You deal, and sit this one out." : "Three cards each, and then two.",
  );
}

/**
 * The pool once these events have happened.
 * @param {Position} state
 * @param {DealEvent[]} events
 */
export const poolAfter = (state, events) =>
  events.reduce((pool, event) => pool + (event.peep ?? 0), state.pool_before ?? 0);

/**
 * @param {Match} state
 * @param {number} shared
 */
function ofThePool(state, shared) {
  const [played, left] = [poolAfter(state, state.events), state.pool + shared];
  return sentences(
    left < played && `The pool of ${played} is won.`,
    left > played && `The failed bid adds ${left - played} to the pool.`,
    shared && `The pool of ${shared} is shared, and you get ${state.shared[YOU]}.`,
    (state.next_stakes ?? 1) > 1 && `The next deal’s stakes are ×${state.next_stakes}.`,
  );
}

/** @param {Match} state */
export function outcome(state) {
  const taken = state.events.filter((event) => event.taken_by === state.declarer).length;
  const change = state.chips[YOU] - state.chips_before[YOU] - state.shared[YOU];
  const yours = change ? `You ${change > 0 ? "win" : "lose"} ${plural(Math.abs(change), "chip")}.` : "You break even.";
  const result =
    state.declarer === null
      ? "All passed, so the deal is thrown in."
      : `${NAMES[state.declarer]} ${state.forced ? "had to play for" : "bid"} ${callName(state.contract)} and took ${plural(taken, "trick")}. ${yours}`;
  const deal = sentences(
    result,
    ofThePool(
      state,
      state.shared.reduce((sum, share) => sum + share),
    ),
  );
  if (state.phase !== "over") return state.chips[YOU] > 0 ? deal : `${deal} You are out of chips, and play on in debt.`;
  const most = Math.max(...state.chips);
  const winners = [...state.chips.keys()].filter((who) => state.chips[who] === most);
  const verdict = winners.length > 1 ? `${listed(winners.map((who) => NAMES[who]))} share` : does(winners[0], "win");
  return `${deal} ${verdict} the match, with ${plural(most, "chip")}.`;
}

/** @param {Position} state */
export function yourTurn(state) {
  const last = state.events.at(-1);
  const before = last && told(state, last);
  if (state.phase === "bidding") return sentences(before, "Your call.");
  if (state.phase === "discarding")
    return `You draw ${inARow(state.drawn)}. Pick ${plural(state.draw, "card")} to throw.`;
  if (last?.card) return sentences(before, `Your ${last.taken_by === undefined ? "card" : "lead"}.`);
  return sentences(
    before,
    state.names_trumps ? "Your lead names the trumps." : "Your lead.",
    state.leads_lowest && "It must be your lowest of its suit.",
  );
}
