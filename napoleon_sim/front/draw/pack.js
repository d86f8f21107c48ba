// The pack, laid out for tapping.

import { suitsOf } from "../state/words.js";
import { drawCard } from "./cards.js";
import { make } from "./dom.js";

/**
 * Lay the pack out in `root`. `pick` is called with each card that is tapped.
 * @param {HTMLElement} root
 * @param {(card: Card) => unknown} pick
 */
export function makePack(root, pick) {
  const cards = () => [...root.querySelectorAll("button")];
  let layout = "";
  root.addEventListener("keydown", (event) => {
    const row = root.children[0].childElementCount;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = cards().at((cards().findIndex((card) => card.matches(":focus")) + step) % cards().length);
    for (const card of cards()) card.tabIndex = card === next ? 0 : -1;
    next?.focus();
  });
  /** @param {Card} card */
  const button = (card) => drawCard(card, "", { tabindex: card === "AS" ? 0 : -1, onclick: () => pick(card) });
  return {
    /**
     * `held` cards are lit, and `gone` ones faded. A held card that the pack lacks comes last, so that it can be put back.
     * @param {{ pack: number, joker: boolean }} rules
     * @param {Card[]} held
     * @param {Card[]} gone
     */
    draw(rules, held, gone = []) {
      const suits = suitsOf(rules);
      const strays = held.filter((card) => !suits.flat().includes(card));
      const rows = strays.length ? [...suits, strays] : suits;
      if (layout !== `${rows}`) {
        layout = `${rows}`;
        root.replaceChildren(...rows.map((suit) => make("div", { class: "suit" }, suit.map(button))));
      }
      for (const each of cards()) {
        const card = each.dataset.card ?? "";
        each.setAttribute("aria-pressed", `${held.includes(card) && !gone.includes(card)}`);
        each.setAttribute("aria-disabled", `${gone.includes(card)}`);
      }
    },
  };
}
