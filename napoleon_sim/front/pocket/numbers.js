// In the tables a card is a number: four for each rank from the two, and its suit from clubs.

import { isJoker, RANKS, SUITS } from "../state/words.js";

export const JOKER = 52;

/** @param {Card} card */
export const numberOf = (card) =>
  isJoker(card) ? JOKER : JOKER - 1 - 4 * RANKS.indexOf(card[0]) - SUITS.indexOf(card[1]);

/** @param {number} card */
export const nameOf = (card) => (card === JOKER ? "JK" : RANKS[12 - (card >> 2)] + SUITS[3 - (card & 3)]);

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
