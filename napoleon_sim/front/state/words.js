// Cards, calls and figures as people read them.

export const HAND_SIZE = 5;
export const RANKS = "AKQJT98765432";
export const SUITS = "SHDC";
export const JOKER = "JK";
export const BLANK = "?";
/** @type {Record<string, string>} */
export const SYMBOLS = { S: "♠", H: "♥", D: "♦", C: "♣" };
/** @type {Record<string, string>} */
const SUIT_NAMES = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
/** @type {Record<string, string>} */
const RANK_NAMES = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };
/** @type {Record<string, string>} */
const CALL_NAMES = { pass: "Pass", 5: "Nap", misere: "Misère", wellington: "Wellington", blucher: "Blücher" };

/** @param {Choice | null} call */
export const callName = (call) =>
  Object.hasOwn(CALL_NAMES, `${call}`)
    ? CALL_NAMES[`${call}`]
    : `${call}`.replaceAll("-", " ").replace(/^./, (first) => first.toUpperCase());
/**
 * Whether a bid is one of a table's own, which other rules may lack.
 * @param {Call} call
 */
export const isOwnBid = (call) => !/^\d$/.test(call) && !Object.hasOwn(CALL_NAMES, call);
/** @param {Card} card */
export const suitName = (card) => SUIT_NAMES[card.slice(-1)];
/** @param {Card} card */
export const isJoker = (card) => card.startsWith(JOKER);
/** @param {Card} card */
export const cardText = (card) =>
  isJoker(card) ? `Joker${card[3] ? `:${SYMBOLS[card[3]]}` : ""}` : card[0].replace("T", "10") + SYMBOLS[card[1]];
/** @param {string} cards */
export const cardsText = (cards) => cards.split(" ").map(cardText).join(" ");
/** @param {Card} card */
export const cardName = (card) =>
  isJoker(card)
    ? `joker${card[3] ? `, naming ${suitName(card)}` : ""}`
    : `${RANK_NAMES[card[0]] ?? card[0]} of ${suitName(card)}`;
/**
 * @param {number} count
 * @param {string} noun
 */
export const plural = (count, noun) => `${`${count}`.replace("-", "−")} ${noun}${Math.abs(count) === 1 ? "" : "s"}`;
/** @param {string} words */
export const sentence = (words) => words.replace(/^./, (first) => first.toUpperCase()).replace(/[^.?]$/, "$&.");
/** @param {string[]} words */
export const listed = (words) =>
  words.length > 1 ? `${words.slice(0, -1).join(", ")} and ${words.at(-1)}` : words.join();
/**
 * A card without the suit that a joker names.
 * @param {Card} card
 */
export const bare = (card) => card.slice(0, 2);
/** @param {Card} card */
export const isRed = (card) => /[HD]$/.test(card);

/**
 * Each suit of a pack from the ace down, and then the joker if there is one.
 * @param {{ pack: number, joker: boolean }} rules
 */
export function suitsOf({ pack, joker }) {
  const suits = [...SUITS].map((suit) => [...RANKS.slice(0, pack / 4)].map((rank) => rank + suit));
  return joker ? [...suits, [JOKER]] : suits;
}

/** @param {Card[]} cards */
export const inHandOrder = (cards) =>
  [...cards].sort((a, b) => SUITS.indexOf(a[1]) - SUITS.indexOf(b[1]) || RANKS.indexOf(a[0]) - RANKS.indexOf(b[0]));

/**
 * What never or always happened in a sample isn't thereby impossible or certain.
 * @param {number | null} sampled
 */
export function percent(sampled, low = 0, high = 0) {
  if (sampled === null) return "";
  const chance = low < high ? Math.min(Math.max(sampled, 1e-9), 1 - 1e-9) : sampled;
  if (chance > 0 && chance < 0.01) return "<1%";
  return chance > 0.99 && chance < 1 ? ">99%" : `${Math.round(chance * 100)}%`;
}

/** @param {number} value */
export function signed(value, digits = 0) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

/**
 * With its margin, and no more decimals than that supports.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function figure(value, low, high, mostDigits = 2, hasSign = true) {
  const widest = Math.max(value - low, high - value);
  const digits = widest > 0 ? Math.min(mostDigits, Math.max(0, Math.ceil(-Math.log10(widest / 0.95)))) : mostDigits;
  const margin = widest > 0 ? ` ±${Math.max(widest, 10 ** -digits).toFixed(digits)}` : "";
  return (hasSign ? signed(value, digits) : value.toFixed(digits)) + margin;
}
