// Pictures of cards.

import { BLANK, cardName, isJoker, isRed, JOKER, SYMBOLS } from "../state/words.js";
import { classes, make } from "./dom.js";

/**
 * A card's face, which is a button if it has an `onclick`.
 * @param {Card} card
 * @param {string} look
 * @param {import("./dom.js").Attributes} more
 */
export function drawCard(card, look = "", more = {}) {
  if (card === BLANK) return make("span", { class: "face blank", role: "img", "aria-label": "any card" }, BLANK);
  const about = {
    class: classes("face", isRed(card) && "red", look),
    "aria-label": cardName(card),
    "data-card": card,
    ...more,
  };
  const rank = make("span", { class: "rank" }, isJoker(card) ? JOKER : card[0].replace("T", "10"));
  const pip = make("span", { class: "pip" }, `${SYMBOLS[card.slice(-1)] ?? "★"}\ufe0e`);
  return more.onclick
    ? make("button", { type: "button", ...about }, rank, pip)
    : make("span", { role: "img", ...about }, rank, pip);
}

export const drawBack = () => make("span", { class: "back" });
