// Drawing the table as it stood after some of a deal's events.

import { button, ignoreDoubleClicks, make } from "./dom.js";
import { NAMES, YOU, dealing, outcome, poolAfter, sitsOut, told, yourTurn } from "../state/story.js";
import { drawTricks } from "./tricks.js";
import { JOKER, callName, cardText, cardsText, drawCard, inHandOrder, plural, signed, suitName } from "../state/words.js";

export const isSettled = (state) => state.hands?.length > 0;
const isAuctionOver = (state, events) => events.filter((event) => event.call).length === state.dealt_in;

/** How many of the cards played belong to tricks before the one on the table. */
const cardsSweptUp = (plays, players) => Math.max(plays.length - (plays.length % players || players), 0);

function drawPerson(state, who, events, isNow) {
  const plays = events.filter((event) => event.card);
  const trick = plays.slice(cardsSweptUp(plays, state.dealt_in));
  const own = trick.find((event) => event.who === who);
  const call = events.find((event) => event.who === who && event.call)?.call;
  const paid = events.find((event) => event.who === who && event.peep)?.peep ?? 0;
  const isDeclarer = isAuctionOver(state, events) && who === state.declarer;
  const isOpen = isNow && isSettled(state);
  const classes = `${trick.at(-1)?.taken_by === who ? "chosen" : ""} ${own === trick[0] ? "led" : ""} ${own === events.at(-1) && !isNow ? "" : "old"}`;
  const cards = isOpen ? state.hands[who].map((card) => drawCard(card)) : own ? [drawCard(own.card, { classes })] : [];
  const line = (text) => make("span", { class: "line" }, text);
  const chips = () => (isOpen ? `${state.chips[who]} (${signed(state.chips[who] - state.chips_before[who])})` : plural(state.chips_before[who] - paid, "chip"));
  const said = isDeclarer ? `Plays ${callName(state.contract)}` : call && (call === "pass" ? "Pass" : `Bid ${callName(call)}`);
  return make("li", { class: `${isDeclarer ? "declarer" : ""} ${isOpen ? "open" : ""}` },
    make("span", { class: "about" },
      make("b", {}, NAMES[who], who === state.dealer ? make("abbr", { title: "dealer", "aria-label": "dealer" }, "D") : null),
      state.chips ? line(chips()) : null,
      line(sitsOut(state, who) ? "Sits out" : (said ?? "")),
      line(plays.length && !sitsOut(state, who) ? plural(plays.filter((event) => event.taken_by === who).length, "trick") : paid ? "Peeped" : "")),
    make("span", { class: "place" }, cards));
}

/** A puzzle offers only a few of the ways to throw several cards. */
const isOffered = (state) => state.phase === "discarding" && state.draw > 1 && state.legal.length < state.dealt.length;

/** The buttons for a call, or for the discards on offer. `choose` is given the move and the button that was pressed. */
export function moveButtons(state, choose) {
  const label = (move) => (state.phase === "bidding" ? callName(move) : `Throw ${cardsText(move)}`);
  return (state.phase === "bidding" || isOffered(state) ? state.legal : []).map((move) => button(label(move), (event) => choose(move, event.currentTarget)));
}

/** Build a table in `root`. Its parts' ids start with `prefix`. */
export function makeFelt(root, prefix = "") {
  const part = (tag, name, more = {}) => make(tag, { id: prefix + name, class: name, ...more });
  const felt = {
    title: part("h2", "round"),
    contract: part("span", "contract"),
    stakes: part("p", "at-stake"),
    earlier: part("div", "earlier"),
    people: part("ul", "people", { "aria-label": "The players" }),
    prompt: part("p", "prompt", { role: "status" }),
    hand: part("div", "hand", { role: "group", "aria-label": "Your cards" }),
    moves: part("div", "moves", { role: "group", "aria-label": "Your move" }),
  };
  root.append(make("div", { class: "bar" }, felt.title, felt.contract), felt.stakes, felt.earlier, felt.people, felt.prompt, felt.hand, felt.moves);
  ignoreDoubleClicks(root);
  return {
    ...felt,
    draw: (...given) => draw(felt, ...given),
    /** For someone who didn't watch them being played. */
    drawEarlierTricks(state) {
      const plays = state.events.filter((event) => event.card);
      const people = [...NAMES.slice(0, state.players).entries()].filter(([who]) => !sitsOut(state, who));
      felt.earlier.replaceChildren(...drawTricks(plays.slice(0, cardsSweptUp(plays, state.dealt_in)), people));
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

/** What the deal is played for, and what you know of the cards that are out of it. */
function atStake(state, events, isNow) {
  const pool = isNow && isSettled(state) ? state.pool : poolAfter(state, events);
  const thrown = events.find((event) => event.who === YOU && event.discards)?.discards;
  const hasPeeped = events.some((event) => event.who === YOU && event.peep);
  return [
    state.pool_before !== null && `Pool: ${plural(pool, "chip")}`,
    state.stakes > 1 && `Stakes ×${state.stakes}`,
    thrown ? `You threw ${thrown.map(cardText).join(" ")}` : hasPeeped && `Widow: ${cardText(state.widow)}`,
  ].filter(Boolean);
}

/** Taps mark the cards, and a button throws them. */
function askForDiscards(felt, state, held, choose) {
  const marked = new Set();
  const move = () => state.legal.find((cards) => marked.size === state.draw && cards.split(" ").every((card) => marked.has(card)));
  const confirm = button("Throw", (event) => choose(move(), event.currentTarget));
  function mark(card, { currentTarget: control }) {
    if (!marked.delete(card)) marked.add(card);
    control.setAttribute("aria-pressed", marked.has(card));
    confirm.disabled = !move();
  }
  confirm.disabled = true;
  felt.hand.className = "hand";
  felt.hand.replaceChildren(...held.map((card) => drawCard(card, { "aria-pressed": "false", onclick: (event) => mark(card, event) })), make("span", { class: "moves" }, confirm));
}

/** Draw the first `shown` events. Only when all are shown can `play` be called, with a card and its button. */
function draw(felt, state, shown, play) {
  const events = state.events.slice(0, shown);
  const isNow = Boolean(play);
  const lead = events.find((event) => event.card)?.card;
  felt.contract.textContent = !lead ? `${state.rules} rules` : state.has_trumps ? `Trumps: ${suitName(lead)}` : "No trumps";
  felt.people.replaceChildren(...Array.from({ length: state.players }, (_, who) => drawPerson(state, who, events, isNow)));
  felt.stakes.textContent = atStake(state, events, isNow).join(" · ");
  const last = events.at(-1);
  felt.prompt.textContent = !isNow ? (last ? told(state, last) : dealing(state))
    : isSettled(state) ? outcome(state) : yourTurn(state, last);

  const isDealing = !isNow && !shown;
  const isChoosing = isNow && state.phase === "playing";
  const gone = events.flatMap((event) => event.discards ?? event.card?.slice(0, 2));
  const held = [...state.dealt, ...(isAuctionOver(state, events) ? state.drawn : [])].filter((card) => !gone.includes(card));
  if (isNow && state.phase === "discarding" && !isOffered(state)) return askForDiscards(felt, state, inHandOrder(held), play);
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
