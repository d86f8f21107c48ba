// Drawing the table as it stood after some of a deal's events.

import { byId, make } from "./dom.js";
import { callName, cardName, drawCard, inHandOrder, plural, signed, suitName } from "./words.js";

export const NAMES = ["You", "Ney", "Murat", "Soult", "Davout", "Lannes"]; // the Emperor's marshals
const YOU = 0;

const does = (who, verb) => `${NAMES[who]} ${verb}${who === YOU ? "" : verb.endsWith("s") ? "es" : "s"}`;
export const isSettled = (state) => state.hands.length > 0;

function told({ who, call, card, taken_by: taker }) {
  if (call) return call === "pass" ? `${does(who, "pass")}.` : `${does(who, "bid")} ${callName(call)}.`;
  return `${does(who, "play")} the ${cardName(card)}.${taker === undefined ? "" : ` ${does(taker, "take")} the trick.`}`;
}

function outcome(state) {
  const taken = state.events.filter((event) => event.taken_by === state.declarer).length;
  const change = state.chips[YOU] - state.chips_before[YOU];
  const yours = change ? `You ${change > 0 ? "win" : "lose"} ${plural(Math.abs(change), "chip")}.` : "You break even.";
  const deal = state.declarer === null ? "All passed, so the deal is thrown in."
    : `${NAMES[state.declarer]} bid ${callName(state.contract)} and took ${plural(taken, "trick")}. ${yours}`;
  if (state.phase !== "over") return deal;
  const most = Math.max(...state.chips);
  const winners = [...state.chips.keys()].filter((who) => state.chips[who] === most);
  const verdict = winners.length > 1 ? `${winners.map((who) => NAMES[who]).join(" and ")} share` : does(winners[0], "win");
  return `${deal} ${verdict} the match, with ${most} chips.`;
}

function yourTurn(state, last) {
  const before = last ? `${told(last)} ` : "";
  if (state.phase === "bidding") return `${before}Your call.`;
  if (!last.card && state.contract !== "misere") return `${before}Your lead names the trumps.`;
  return `${before}Your ${last.card && last.taken_by === undefined ? "card" : "lead"}.`;
}

function drawPerson(state, who, events, isNow) {
  const plays = events.filter((event) => event.card);
  const trick = plays.slice(plays.length - (plays.length % state.chips.length || state.chips.length));
  const own = trick.find((event) => event.who === who);
  const call = events.find((event) => event.who === who && event.call)?.call;
  const isDeclarer = events.length >= state.chips.length && who === state.declarer;
  const isOpen = isNow && isSettled(state);
  const change = state.chips[who] - state.chips_before[who];
  const classes = `${trick.at(-1)?.taken_by === who ? "chosen" : ""} ${own === events.at(-1) && !isNow ? "" : "old"}`;
  const cards = isOpen ? state.hands[who].map((card) => drawCard(card)) : own ? [drawCard(own.card, { classes })] : [];
  const line = (text) => make("span", { class: "line" }, text);
  return make("li", { class: isDeclarer ? "declarer" : false },
    make("b", {}, NAMES[who]),
    line(who === state.dealer ? "dealer" : ""),
    line(isOpen ? `${state.chips[who]} (${signed(change)})` : `${state.chips_before[who]} chips`),
    line(isDeclarer ? `Plays ${callName(state.contract)}` : call ? (call === "pass" ? "Pass" : `Bid ${callName(call)}`) : ""),
    line(plays.length ? plural(plays.filter((event) => event.taken_by === who).length, "trick") : ""),
    make("span", { class: `place ${isOpen ? "shown" : ""}` }, cards));
}

/** Draw the first `shown` events. Only when all are shown can `play` be called with a card. */
export function drawFelt(state, shown, play) {
  const events = state.events.slice(0, shown);
  const isNow = Boolean(play);
  const lead = events.find((event) => event.card)?.card;
  byId("round").textContent = `Round ${state.round} of ${state.rounds}`;
  byId("contract").textContent = !lead ? `${state.rules} rules` : state.has_trumps ? `Trumps: ${suitName(lead)}` : "No trumps";
  byId("people").replaceChildren(...state.chips.map((_, who) => drawPerson(state, who, events, isNow)));
  const last = events.at(-1);
  byId("prompt").textContent = !isNow ? (last ? told(last) : "Three cards each, and then two.")
    : isSettled(state) ? outcome(state) : yourTurn(state, last);
  byId("story").replaceChildren(...events.map((event) => make("li", {}, told(event))));

  const isDealing = !isNow && !shown;
  const isChoosing = isNow && state.phase === "playing";
  const held = state.dealt.filter((card) => !events.some((event) => event.card?.slice(0, 2) === card));
  byId("hand").className = isDealing ? "dealing" : isChoosing ? "choosing" : "";
  byId("hand").replaceChildren(...(isDealing ? held : inHandOrder(held)).map((card, place) =>
    drawCard(card, {
      classes: place >= 3 ? "second-packet" : "",
      disabled: !(isChoosing && state.legal.includes(card)),
      onclick: () => play(card),
    })));
}
