// Drawing the table as it stood after some of a deal's events.

import { button, ignoreDoubleClicks, make } from "./dom.js";
import { drawTricks } from "./tricks.js";
import { JOKER, callName, cardName, drawCard, inHandOrder, plural, signed, suitName } from "./words.js";

export const NAMES = ["You", "Ney", "Murat", "Soult", "Davout", "Lannes"]; // the Emperor's marshals
const YOU = 0;

const does = (who, verb) => `${NAMES[who]} ${verb}${who === YOU ? "" : verb.endsWith("s") ? "es" : "s"}`;
export const isSettled = (state) => state.hands?.length > 0;

/** One event of a deal, in words. */
export function told(state, event) {
  const { who, call, card, taken_by: taker } = event;
  if (card) return `${does(who, "play")} the ${cardName(card)}.${taker === undefined ? "" : ` ${does(taker, "take")} the trick.`}`;
  if (state.forced && event === state.events[state.players - 1]) {
    return `All pass, so ${state.declarer === YOU ? "you" : NAMES[state.declarer]} must play for ${callName(state.contract)}.`;
  }
  return call === "pass" ? `${does(who, "pass")}.` : `${does(who, "bid")} ${callName(call)}.`;
}

function outcome(state) {
  const taken = state.events.filter((event) => event.taken_by === state.declarer).length;
  const change = state.chips[YOU] - state.chips_before[YOU];
  const yours = change ? `You ${change > 0 ? "win" : "lose"} ${plural(Math.abs(change), "chip")}.` : "You break even.";
  const deal = state.declarer === null ? "All passed, so the deal is thrown in."
    : `${NAMES[state.declarer]} ${state.forced ? "had to play for" : "bid"} ${callName(state.contract)} and took ${plural(taken, "trick")}. ${yours}`;
  if (state.phase !== "over") return state.chips[YOU] > 0 ? deal : `${deal} You are out of chips, and play on in debt.`;
  const most = Math.max(...state.chips);
  const winners = [...state.chips.keys()].filter((who) => state.chips[who] === most);
  const verdict = winners.length > 1 ? `${winners.map((who) => NAMES[who]).join(" and ")} share` : does(winners[0], "win");
  return `${deal} ${verdict} the match, with ${most} chips.`;
}

function yourTurn(state, last) {
  const before = last ? `${told(state, last)} ` : "";
  if (state.phase === "bidding") return `${before}Your call.`;
  if (!last.card && state.names_trumps) return `${before}Your lead names the trumps.`;
  return `${before}Your ${last.card && last.taken_by === undefined ? "card" : "lead"}.`;
}

/** How many of the cards played belong to tricks before the one on the table. */
const cardsSweptUp = (plays, players) => Math.max(plays.length - (plays.length % players || players), 0);

function drawPerson(state, who, events, isNow) {
  const plays = events.filter((event) => event.card);
  const trick = plays.slice(cardsSweptUp(plays, state.players));
  const own = trick.find((event) => event.who === who);
  const call = events.find((event) => event.who === who && event.call)?.call;
  const isDeclarer = events.length >= state.players && who === state.declarer;
  const isOpen = isNow && isSettled(state);
  const classes = `${trick.at(-1)?.taken_by === who ? "chosen" : ""} ${own === trick[0] ? "led" : ""} ${own === events.at(-1) && !isNow ? "" : "old"}`;
  const cards = isOpen ? state.hands[who].map((card) => drawCard(card)) : own ? [drawCard(own.card, { classes })] : [];
  const line = (text) => make("span", { class: "line" }, text);
  const chips = () => (isOpen ? `${state.chips[who]} (${signed(state.chips[who] - state.chips_before[who])})` : plural(state.chips_before[who], "chip"));
  return make("li", { class: `${isDeclarer ? "declarer" : ""} ${isOpen ? "open" : ""}` },
    make("span", { class: "about" },
      make("b", {}, NAMES[who], who === state.dealer ? make("abbr", { title: "dealer", "aria-label": "dealer" }, "D") : null),
      state.chips ? line(chips()) : null,
      line(isDeclarer ? `Plays ${callName(state.contract)}` : call ? (call === "pass" ? "Pass" : `Bid ${callName(call)}`) : ""),
      line(plays.length ? plural(plays.filter((event) => event.taken_by === who).length, "trick") : "")),
    make("span", { class: "place" }, cards));
}

/** The buttons for a call. `choose` is given the call and the button that was pressed. */
export const callButtons = (state, choose) =>
  (state.phase === "bidding" ? state.legal : []).map((call) => button(callName(call), (event) => choose(call, event.currentTarget)));

/** Build a table in `root`. Its parts' ids start with `prefix`. */
export function makeFelt(root, prefix = "") {
  const part = (tag, name, more = {}) => make(tag, { id: prefix + name, class: name, ...more });
  const felt = {
    title: part("h2", "round"),
    contract: part("span", "contract"),
    earlier: part("div", "earlier"),
    people: part("ul", "people", { "aria-label": "The players" }),
    prompt: part("p", "prompt", { role: "status" }),
    hand: part("div", "hand", { role: "group", "aria-label": "Your cards" }),
    moves: part("div", "moves", { role: "group", "aria-label": "Your move" }),
  };
  root.append(make("div", { class: "bar" }, felt.title, felt.contract), felt.earlier, felt.people, felt.prompt, felt.hand, felt.moves);
  ignoreDoubleClicks(root);
  return {
    ...felt,
    draw: (...given) => draw(felt, ...given),
    /** For someone who didn't watch them being played. */
    drawEarlierTricks({ events, players }) {
      const plays = events.filter((event) => event.card);
      felt.earlier.replaceChildren(...drawTricks(plays.slice(0, cardsSweptUp(plays, players)), [...NAMES.slice(0, players).entries()]));
    },
    offer(...buttons) {
      felt.moves.replaceChildren(...buttons);
      root.querySelector("button:enabled")?.focus({ preventScroll: true });
    },
    /** On a screen too short for it all, the trick comes first, and then what there is to tap. */
    bringIntoView() {
      for (const each of [root, felt.moves, felt.people]) each.scrollIntoView({ block: "nearest" });
    },
    /** Until the next drawing, take no other choice, and show that. */
    hold() {
      for (const each of root.querySelectorAll("button:not(.way-out)")) each.disabled = true;
    },
  };
}

/** Draw the first `shown` events. Only when all are shown can `play` be called, with a card and its button. */
function draw(felt, state, shown, play) {
  const events = state.events.slice(0, shown);
  const isNow = Boolean(play);
  const lead = events.find((event) => event.card)?.card;
  felt.contract.textContent = !lead ? `${state.rules} rules` : state.has_trumps ? `Trumps: ${suitName(lead)}` : "No trumps";
  felt.people.replaceChildren(...Array.from({ length: state.players }, (_, who) => drawPerson(state, who, events, isNow)));
  const last = events.at(-1);
  felt.prompt.textContent = !isNow ? (last ? told(state, last) : "Three cards each, and then two.")
    : isSettled(state) ? outcome(state) : yourTurn(state, last);

  const isDealing = !isNow && !shown;
  const isChoosing = isNow && state.phase === "playing";
  const held = state.dealt.filter((card) => !events.some((event) => event.card?.slice(0, 2) === card));
  const namings = state.legal.filter((card) => card.startsWith(`${JOKER}:`));
  function askForTrumps() {
    const buttons = namings.map((card) => button(suitName(card), (event) => play(card, event.currentTarget)));
    felt.prompt.replaceChildren("Which suit does the joker name as trumps?", make("span", { class: "moves" }, buttons));
    buttons[0].focus({ preventScroll: true });
  }
  felt.hand.className = `hand ${isDealing ? "dealing" : isChoosing ? "choosing" : ""}`;
  felt.hand.replaceChildren(...(isDealing ? held : inHandOrder(held)).map((card, place) => {
    const namesTrumps = card === JOKER && namings.length > 0;
    return drawCard(card, {
      classes: place >= 3 ? "second-packet" : "",
      disabled: !(isChoosing && (namesTrumps || state.legal.includes(card))),
      onclick: namesTrumps ? askForTrumps : (event) => play(card, event.currentTarget),
    });
  }));
}
