// The question on the Advise screen, and its address.

import { auction } from "./auction.js";
import { exchange } from "./exchange.js";
import { table } from "./table.js";
import { BLANK, bare, HAND_SIZE, JOKER, SUITS, suitsOf } from "./words.js";

const A_CARD = /JK|[2-9TJQKA][SHDC]|[SHDC][2-9TJQKA]/g;

/**
 * Spell each card as two capitals.
 * @param {string} text
 */
const plain = (text) =>
  text
    .toUpperCase()
    .replaceAll("10", "T")
    .replace(/[♠♥♦♣]/g, (suit) => SUITS["♠♥♦♣".indexOf(suit)])
    .replace(/JOKER|🃏/gu, JOKER)
    .replace(/\ufe0e|\ufe0f/g, "");

/** @param {Card[]} cards */
const withBlanks = (cards) => Array.from({ length: HAND_SIZE }, (_, at) => cards[at] ?? BLANK).join(" ");

/**
 * Move the first `count` items to the end, or with a negative count the last ones to the start.
 * @param {string[]} items
 * @param {number} count
 */
const rotated = (items, count) => [...items.slice(count), ...items.slice(0, count)];

class Question {
  /** It is `call`, `play` or `odds`. */
  mode = "call";
  hand = "";
  where = "";
  pool = "";
  roundsLeft = "0";
  /** @type {string[]} Clockwise from you, so that your chips stay yours when your seat changes. */
  chips = [];
  /** @type {Card[]} */
  played = [];
  /** Whether the score and the pool are still those of the deal before. */
  hasOldScore = false;
  /** @type {{ text?: string | null, cards: Card[] }} The server knows more ways to write a hand than the page does. */
  lastRead = { cards: [] };

  get cards() {
    if (this.hand === this.lastRead.text) return this.lastRead.cards;
    const pairs = [...(plain(this.hand).match(A_CARD) ?? [])];
    return [...new Set(pairs.map((pair) => (SUITS.includes(pair[0]) ? pair[1] + pair[0] : pair)))];
  }

  /** How many cards are still to be picked. Of anything but a plain list of cards, the server is the judge. */
  get missing() {
    const text = plain(this.mode === "play" ? this.hand.replaceAll(BLANK, "") : this.hand);
    const isPlain = !/[^\s,]/.test(text.replace(A_CARD, "")) && (text.match(A_CARD) ?? []).length === this.cards.length;
    return isPlain ? Math.max(HAND_SIZE - this.cards.length, 0) : 0;
  }

  get conditions() {
    return this.mode === "play" ? "" : this.where.trim();
  }

  /** Whether it can be asked. In a kind of hand, the cards not yet picked stand for any card. */
  get isReady() {
    return !this.missing || Boolean(this.conditions) || (this.mode === "odds" && this.missing < HAND_SIZE);
  }

  get isFollowingPlay() {
    return this.mode === "play" && this.cards.length === HAND_SIZE;
  }

  /** Each seat's chips as text, which is empty where they aren't given. */
  get score() {
    return rotated(
      Array.from({ length: table.players }, (_, who) => this.chips[who] ?? ""),
      -auction.seat,
    );
  }

  get gone() {
    return [...exchange.discarded, ...this.played.map(bare)];
  }

  /**
   * What was peeped at, drawn and played belongs to a hand, and goes with it.
   * @param {string} text
   */
  setHand(text) {
    const before = this.cards;
    this.hand = text;
    if (before.length < HAND_SIZE || before.every((card) => this.cards.includes(card))) return;
    this.played = [];
    exchange.set(() => []);
    if (this.mode !== "play") auction.calls = auction.calls.slice(0, auction.seat);
  }

  leaveBlank() {
    this.hand = withBlanks(this.cards);
  }

  /**
   * Take a tap on the pack, and say whether there was room for it.
   * @param {Card} card
   */
  tap(card) {
    const isHeld = this.cards.includes(card);
    const isStray = isHeld && !suitsOf(table.rules).flat().includes(card);
    if (this.isFollowingPlay && !isStray) {
      if (!exchange.isDone) exchange.take(card, this.cards);
      else if (!this.played.map(bare).includes(card)) this.played.push(card);
      return true;
    }
    if (!isHeld && this.cards.length >= HAND_SIZE) return false;
    const cards = isHeld ? this.cards.filter((own) => own !== card) : [...this.cards, card];
    this.setHand(this.hand.includes(BLANK) ? withBlanks(cards) : cards.join(" "));
    return true;
  }

  /** Begin a new deal at the same table. */
  clear() {
    [this.hand, this.where, this.played, auction.calls, auction.seat] = ["", "", [], [], 0];
    exchange.set(() => []);
    if (this.mode === "play") this.mode = "call";
    this.hasOldScore = Boolean(this.pool) || this.score.some(Boolean);
  }

  /** Everything on the form. Here, as for the server, the opponents are in the order of their seats. */
  address() {
    const [isPlay, isOdds] = [this.mode === "play", this.mode === "odds"];
    const fields = {
      hand: this.hand,
      where: this.conditions,
      pool: this.pool,
      bids: auction.calls.slice(0, isPlay ? undefined : auction.seat).join(","),
      ...(isPlay && { seat: `${auction.seat + 1}` }),
      ...(isOdds ? { ask: "odds" } : exchange.fields(isPlay)),
      ...(this.score.some(Boolean) && { score: this.score.join(","), rounds_left: this.roundsLeft }),
    };
    const address = table.query(rotated(table.opponents, -auction.seat));
    for (const [name, value] of Object.entries(fields)) if (value) address.set(name, value);
    if (isPlay) address.set("played", this.played.join(" "));
    return address;
  }

  /** The part of the address that the server is asked. */
  request() {
    const request = this.address();
    if (request.has("score")) request.set("score", this.score.join(";"));
    const unused = [
      ...(this.mode === "odds" || !this.score.every(Boolean) ? ["score", "rounds_left"] : []),
      ...(this.mode === "odds" ? ["ask", "bids", "opponents", "pool"] : []),
      ...(this.mode === "play" && !exchange.isDone ? ["played", "discarded"] : []),
    ];
    for (const name of unused) request.delete(name);
    if (this.missing) request.set("hand", withBlanks(this.cards));
    return request;
  }

  /** @param {URLSearchParams} asked */
  read(asked) {
    const text = (/** @type {string} */ name) => asked.get(name) ?? "";
    const words = (/** @type {string} */ name) => text(name).split(/[ ,]+/).filter(Boolean);
    auction.calls = words("bids").map((call) => call.toLowerCase().replace(/^p$/, "pass").replace(/^nap$/, "5"));
    auction.seat =
      Math.min(Math.max(Math.trunc(Number(text("seat"))), 0) || auction.calls.length + 1, table.dealtIn) - 1;
    this.mode = text("ask") === "odds" ? "odds" : asked.has("seat") ? "play" : "call";
    [this.hand, this.where, this.pool] = ["hand", "where", "pool"].map(text);
    this.roundsLeft = text("rounds_left") || "0";
    this.played = words("played");
    exchange.set(words);
    const score = text("score").split(/\s*[,;]\s*|\s+/);
    this.chips = rotated(
      Array.from({ length: table.players }, (_, seat) => score[seat] ?? ""),
      auction.seat,
    );
    if (`${asked.getAll("opponents")}` === `${table.opponents}`)
      table.opponents = rotated(table.opponents, auction.seat);
  }
}

export const question = new Question();
