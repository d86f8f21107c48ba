// Drawing the table: the trick in the middle, the players around it, and your cards below.

import { hasSetDiscards, playsOf } from "../state/scene.js";
import { NAMES, sitsOut } from "../state/story.js";
import { bare, callName, cardName, cardsText, inHandOrder, JOKER, plural, suitName } from "../state/words.js";
import { drawBack, drawCard } from "./cards.js";
import { button, classes, ignoreDoubleClicks, make } from "./dom.js";
import { drawTricks } from "./tricks.js";

/** @typedef {import("../state/scene.js").Scene} Scene */
/** @typedef {(move: string, control: HTMLElement) => unknown} Choose */

/**
 * Where everyone sits at each size of table, clockwise from you. style.css places these.
 * @type {Record<number, string[]>}
 */
const PLACES = {
  2: ["s", "n"],
  3: ["s", "nnw", "nne"],
  4: ["s", "w", "n", "e"],
  5: ["s", "w", "nnw", "nne", "e"],
  6: ["s", "w", "nw", "n", "ne", "e"],
  7: ["s", "wsw", "wnw", "nnw", "nne", "ene", "ese"],
};
/** The cards are dealt three each, and then two. */
const FIRST_PACKET = 3;

/**
 * @param {Scene["people"][number]} person
 * @param {string} place
 */
function drawPerson({ name, isDealer, isDeclarer, said, chips, tricks, faceUp, faceDown }, place) {
  const about = faceDown ? { role: "img", "aria-label": `${plural(faceDown, "card")} face down` } : null;
  return make(
    "div",
    { class: classes("person", isDeclarer && "declarer"), "data-place": place, role: "group", "aria-label": name },
    faceUp.length > 0 &&
      make(
        "span",
        { class: "open" },
        faceUp.map((card) => drawCard(card)),
      ),
    !faceUp.length && make("span", { class: "backs", ...about }, Array.from({ length: faceDown }, drawBack)),
    make("b", {}, name, isDealer && make("abbr", { title: "dealer", "aria-label": "dealer" }, "D")),
    make("span", { class: "chips" }, chips),
    make("span", { class: "said" }, said),
    make("span", { class: "taken" }, tricks ? plural(tricks, "trick") : ""),
  );
}

/**
 * Each card lies on its player's side of the middle.
 * @param {Scene} scene
 * @param {boolean} isMoving Whether the last card is just now being played.
 */
function drawTrick({ trick, people }, isMoving) {
  const cards = trick.map(({ who, card, wins }, at) => {
    const label = `${people[who].name}: ${cardName(card)}${at ? "" : ", led"}${wins ? ", won" : ""}`;
    const face = drawCard(
      card,
      classes(wins && "wins", !at && "led", isMoving && at === trick.length - 1 && "arriving"),
      { "aria-label": label },
    );
    const angle = (2 * Math.PI * who) / people.length;
    face.style.setProperty("--x", (-Math.sin(angle)).toFixed(2));
    face.style.setProperty("--y", Math.cos(angle).toFixed(2));
    return face;
  });
  return make("div", { class: "trick", role: "group", "aria-label": "The trick" }, cards);
}

/**
 * @param {Position} state
 * @param {string} move
 */
const moveName = (state, move) => (state.phase === "bidding" ? callName(move) : `Throw ${cardsText(move)}`);

/**
 * The buttons for a call, or for the discards on offer.
 * @param {Position} state
 * @param {Choose} choose
 */
export function moveButtons(state, choose) {
  return (state.phase === "bidding" || hasSetDiscards(state) ? state.legal : []).map((move) => {
    const control = button(moveName(state, move), () => choose(move, control));
    control.dataset.move = move;
    return control;
  });
}

export class Felt {
  /**
   * Build a table in `root`. Its parts' ids start with `prefix`.
   * @param {HTMLElement} root
   */
  constructor(root, prefix = "") {
    /** @type {(tag: keyof HTMLElementTagNameMap, name: string, more?: import("./dom.js").Attributes) => HTMLElement} */
    const part = (tag, name, more = {}) => make(tag, { id: prefix + name, class: name, ...more });
    this.root = root;
    this.title = part("h2", "round");
    this.contract = part("span", "contract");
    this.setting = part("p", "setting");
    this.stakes = part("p", "at-stake");
    this.earlier = part("div", "earlier");
    this.people = part("div", "people", { role: "group", "aria-label": "The players" });
    this.prompt = part("p", "prompt", { role: "status" });
    this.hand = part("div", "hand", { role: "group", "aria-label": "Your cards" });
    this.moves = part("div", "moves", { role: "group", "aria-label": "Your move" });
    this.lesson = part("p", "lesson", { role: "status" });
    const bar = make("div", { class: "bar" }, this.title, this.contract);
    root.append(
      bar,
      this.setting,
      this.stakes,
      this.earlier,
      this.people,
      this.prompt,
      this.hand,
      this.moves,
      this.lesson,
    );
    ignoreDoubleClicks(root);
  }

  /**
   * Draw a scene, with nothing to tap in it.
   * @param {Scene} scene
   * @param {string} prompt
   * @param {"dealing" | "playing"} [motion]
   */
  draw(scene, prompt, motion) {
    const places = PLACES[scene.people.length];
    this.contract.textContent = scene.contract;
    this.stakes.textContent = scene.atStake;
    this.people.dataset.players = `${places.length}`;
    this.people.replaceChildren(
      ...scene.people.map((person) => drawPerson(person, places[person.who])),
      drawTrick(scene, motion === "playing"),
    );
    this.prompt.textContent = prompt;
    this.lesson.replaceChildren();
    this.hand.className = classes("hand", motion === "dealing" && "dealing");
    const held = motion === "dealing" ? scene.held : inHandOrder(scene.held);
    this.hand.replaceChildren(
      ...held.map((card, at) =>
        drawCard(card, at >= FIRST_PACKET ? "second-packet" : "", { disabled: true, onclick: () => {} }),
      ),
    );
  }

  /** The cards in your hand, each with its button. */
  get held() {
    return [...this.hand.querySelectorAll("button")].flatMap((face) =>
      face.dataset.card ? [{ card: face.dataset.card, face }] : [],
    );
  }

  /**
   * Let a card be played from the hand that is drawn, or cards be thrown, if it is the time for that.
   * @param {Position} state
   * @param {Choose} choose
   */
  askForCards(state, choose) {
    if (state.phase === "discarding" && !hasSetDiscards(state)) this.askForDiscards(state, choose);
    if (state.phase !== "playing") return;
    this.hand.classList.add("choosing");
    for (const { card, face } of this.held) {
      const namings = state.legal.filter((move) => card === JOKER && move.startsWith(`${JOKER}:`));
      face.disabled = !state.legal.map(bare).includes(card);
      face.addEventListener("click", () => (namings.length ? this.askForTrumps(namings, choose) : choose(card, face)));
    }
  }

  /**
   * @param {Card[]} namings
   * @param {Choose} choose
   */
  askForTrumps(namings, choose) {
    const buttons = namings.map((card) => button(suitName(card), (control) => choose(card, control)));
    this.prompt.replaceChildren("Which suit does the joker name as trumps?", make("span", { class: "moves" }, buttons));
    buttons[0].focus({ preventScroll: true });
  }

  /**
   * Taps mark the cards, and a button throws them.
   * @param {Position} state
   * @param {Choose} choose
   */
  askForDiscards(state, choose) {
    const marked = new Set();
    const move = () =>
      state.legal.find((cards) => marked.size === state.draw && cards.split(" ").every((card) => marked.has(card)));
    const confirm = button("Throw", (control) => choose(move() ?? "", control));
    confirm.disabled = true;
    for (const { card, face } of this.held) {
      face.disabled = false;
      face.setAttribute("aria-pressed", "false");
      face.addEventListener("click", () => {
        if (!marked.delete(card)) marked.add(card);
        face.setAttribute("aria-pressed", `${marked.has(card)}`);
        confirm.disabled = !move();
      });
    }
    this.hand.append(make("span", { class: "moves" }, confirm));
  }

  /**
   * Tick the cards or buttons of the `right` moves, and cross those of a `wrong` one.
   * @param {string[]} right
   * @param {string} [wrong]
   */
  mark(right, wrong = "") {
    const cardsIn = (/** @type {string} */ move) => move.split(" ").map((card) => card.split(":")[0]);
    /** @type {(control: HTMLElement, isRight: boolean, isWrong: boolean) => void} */
    const show = (control, isRight, isWrong) => {
      if (!isRight && !isWrong) return;
      control.dataset.mark = isRight ? "right" : "wrong";
      control.title = isRight ? "A good choice" : "Your choice, which was a mistake";
    };
    const buttons = [...this.moves.querySelectorAll("button")].filter((control) => control.dataset.move);
    for (const control of buttons)
      show(control, right.includes(control.dataset.move ?? ""), control.dataset.move === wrong);
    if (buttons.length) return;
    for (const { card, face } of this.held)
      show(face, right.flatMap(cardsIn).includes(card), cardsIn(wrong).includes(card));
  }

  /**
   * For someone who didn't watch them being played.
   * @param {Position} state
   */
  drawEarlierTricks(state) {
    const people = [...NAMES.slice(0, state.players).entries()].filter(([who]) => !sitsOut(state, who));
    this.earlier.replaceChildren(...drawTricks(playsOf(state, state.events).earlier, people));
  }

  /** @param {...HTMLElement} buttons */
  offer(...buttons) {
    this.moves.replaceChildren(...buttons);
    [...this.root.querySelectorAll("button")].find((control) => !control.disabled)?.focus({ preventScroll: true });
  }

  /** On a screen too short for it all, the trick comes first, and then what there is to tap. */
  bringIntoView() {
    for (const each of [this.root, this.moves, this.people]) each.scrollIntoView({ block: "nearest" });
  }

  /** Until the next drawing, take no other choice, and show that. */
  hold() {
    for (const each of this.root.querySelectorAll("button")) each.disabled ||= !each.matches(".way-out");
  }
}
