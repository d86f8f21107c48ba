// The pack, laid out for tapping.

import { make } from "./dom.js";
import { JOKER, RANKS, SUITS, drawCard } from "../state/words.js";

/** Lay the pack out in `root`. `pick` is called with each card that is tapped. */
export function makePack(root, pick) {
  const cards = () => [...root.querySelectorAll(".card")];
  let layout;
  root.addEventListener("keydown", (event) => {
    const row = root.firstChild.childElementCount;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = cards().at((cards().indexOf(event.target) + step) % cards().length);
    for (const card of cards()) card.tabIndex = card === next ? 0 : -1;
    next.focus();
  });
  return {
    /** `held` cards are lit, and `gone` ones faded. */
    draw({ pack, joker }, held, gone = []) {
      if (layout !== `${pack} ${joker}`) {
        layout = `${pack} ${joker}`;
        const suits = [...SUITS].map((suit) => [...RANKS.slice(0, pack / 4)].map((rank) => rank + suit));
        const button = (card) => drawCard(card, { tabindex: card === "AS" ? 0 : -1, onclick: () => pick(card) });
        root.replaceChildren(...[...suits, ...(joker ? [[JOKER]] : [])].map((suit) => make("div", { class: "suit" }, suit.map(button))));
      }
      for (const card of cards()) {
        const isGone = gone.includes(card.dataset.card);
        card.setAttribute("aria-pressed", held.includes(card.dataset.card) && !isGone);
        card.setAttribute("aria-disabled", isGone);
      }
    },
  };
}
