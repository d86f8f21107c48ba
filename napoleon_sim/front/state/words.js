// Cards, calls and figures as people read them.

import { make } from "../draw/dom.js";

export const RANKS = "AKQJT98765432";
export const SUITS = "SHDC";
export const JOKER = "JK";
export const BLANK = "?";
const SYMBOLS = { S: "♠", H: "♥", D: "♦", C: "♣" };
const SUIT_NAMES = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
const RANK_NAMES = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };
const CALL_NAMES = { pass: "Pass", 5: "Nap", misere: "Misère", wellington: "Wellington", blucher: "Blücher" };

export const callName = (call) => (Object.hasOwn(CALL_NAMES, call) ? CALL_NAMES[call] : `${call}`.replaceAll("-", " ").replace(/^./, (first) => first.toUpperCase()));
/** Whether a bid is one of a table's own, which other rules may lack. */
export const isOwnBid = (call) => !/^\d$/.test(call) && !Object.hasOwn(CALL_NAMES, call);
export const suitName = (card) => SUIT_NAMES[card.at(-1)];
const isJoker = (card) => card.startsWith(JOKER);
export const cardText = (card) => (isJoker(card) ? `Joker${card[3] ? `:${SYMBOLS[card[3]]}` : ""}` : card[0].replace("T", "10") + SYMBOLS[card[1]]);
export const cardsText = (cards) => cards.split(" ").map(cardText).join(" ");
export const cardName = (card) =>
  isJoker(card) ? `joker${card[3] ? `, naming ${suitName(card)}` : ""}` : `${RANK_NAMES[card[0]] ?? card[0]} of ${suitName(card)}`;
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const inHandOrder = (cards) =>
  [...cards].sort((a, b) => SUITS.indexOf(a[1]) - SUITS.indexOf(b[1]) || RANKS.indexOf(a[0]) - RANKS.indexOf(b[0]));

/** A picture of a card, or a button if it has something to do. */
export function drawCard(card, { classes = "", ...button } = {}) {
  if (card === BLANK) return make("span", { class: "card blank", role: "img", "aria-label": "any card" }, BLANK);
  const role = button.onclick ? { type: "button", ...button } : { role: "img" };
  const look = `card ${"HD".includes(card.at(-1)) ? "red" : ""} ${classes}`;
  return make(button.onclick ? "button" : "span",
    { class: look, "aria-label": cardName(card), "data-card": card, ...role },
    make("span", {}, isJoker(card) ? JOKER : card[0].replace("T", "10")), make("span", {}, `${SYMBOLS[card.at(-1)] ?? "★"}\ufe0e`));
}

/** What never or always happened in a sample isn't thereby impossible or certain. */
export function percent(chance, low = chance, high = chance) {
  if (chance === null) return "";
  if (low < high) chance = Math.min(Math.max(chance, 1e-9), 1 - 1e-9);
  if (chance > 0 && chance < 0.01) return "<1%";
  return chance > 0.99 && chance < 1 ? ">99%" : `${Math.round(chance * 100)}%`;
}

export function signed(value, digits = 0) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

/** With its margin, and no more decimals than that supports. */
export function figure(value, low, high, digits = 2, hasSign = true) {
  const widest = Math.max(value - low, high - value);
  if (widest > 0) digits = Math.min(digits, Math.max(0, Math.ceil(-Math.log10(widest / 0.95))));
  const margin = widest > 0 ? ` ±${Math.max(widest, 10 ** -digits).toFixed(digits)}` : "";
  return (hasSign ? signed(value, digits) : value.toFixed(digits)) + margin;
}
