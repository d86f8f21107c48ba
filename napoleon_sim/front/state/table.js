// Your table: its players, rules and opponents. Every screen shares the one.

import { ask } from "./api.js";
import { differences, RULES } from "./rules.js";
import { kept } from "./storage.js";
import { isOwnBid } from "./words.js";

const KEY = "nap-table";
/** The choice of opponents by which each has a style of their own. */
export const DIFFERENT = "different";

class Table {
  menu = /** @type {Menu} */ ({});
  /** The rules as the server last described them. */
  rules = /** @type {Rules} */ ({});
  bookName = "";
  players = 4;
  /** @type {string[]} None, one for all, or one for each, clockwise from you. An empty name is the strongest. */
  opponents = [];
  /** @type {Record<string, string>} Your own choices of rule. They outlast a change of rule set. */
  changes = {};
  /** @type {Record<Call, number[]>} */
  stakes = {};
  /** The table that you last set yourself, as a query. */
  saved = "";

  get book() {
    return this.menu.rules.find(({ name }) => name === this.bookName) ?? this.menu.rules[0];
  }

  get dealtIn() {
    return this.dealtInAt(this.players);
  }

  /**
   * Say how many get cards: all but a dealer who sits out.
   * @param {number} players
   */
  dealtInAt(players) {
    const size = this.rules.dealer_sits_out;
    return size && players >= size ? players - 1 : players;
  }

  /** Whether this table came with an address, and isn't the one that you saved. */
  get isBorrowed() {
    return Boolean(this.saved) && this.saved !== `${this.query()}`;
  }

  /**
   * Take up the menu, and recall the table that was saved under the same house rules.
   * @param {Menu} menu
   */
  open(menu) {
    const last = JSON.parse(kept.get(KEY) ?? "null");
    this.menu = menu;
    this.saved = JSON.stringify(last?.house) === JSON.stringify(menu.rules[0]) ? last.query : "";
  }

  /** @param {string} query */
  read(query) {
    const wanted = new URLSearchParams(query);
    const stakes = [...(wanted.get("stakes") ?? "").matchAll(/([^,:]+):(\d+)\/(\d+)/g)];
    this.bookName = wanted.get("rules") ?? "";
    this.bookName = this.book.name;
    this.rules = this.book;
    this.opponents = wanted.getAll("opponents");
    this.players = [2, 3, 4, 5, 6, 7].find((size) => `${size}` === wanted.get("players")) ?? 4;
    this.changes = Object.fromEntries([...wanted].filter(([name]) => name in RULES));
    this.stakes = Object.fromEntries(stakes.map(([, bid, ...terms]) => [bid.replace(/^nap$/, "5"), terms.map(Number)]));
  }

  save() {
    this.saved = `${this.query()}`;
    kept.set(KEY, JSON.stringify({ house: this.menu.rules[0], query: this.saved }));
  }

  /** @param {number} count */
  seat(count) {
    this.players = count;
    if (this.opponents.length > 1)
      this.opponents = Array.from({ length: count - 1 }, (_, at) => this.opponents[at] ?? "");
  }

  /**
   * Take the value of one control.
   * @param {string} name
   * @param {string} value
   */
  choose(name, value) {
    if (name === "players") this.seat(Number(value));
    else if (name === "opponents") {
      this.opponents =
        value === DIFFERENT ? Array(this.players - 1).fill(this.opponents[0] ?? "") : [value].filter(Boolean);
    } else if (name === "rules") {
      this.changes = Object.fromEntries(
        Object.entries(this.changes).filter(([own, choice]) => choice !== `${this.book[own]}`),
      );
      this.bookName = value;
    } else if (name in RULES) this.changes[name] = value;
    if (name === "draw" && value !== "1" && this.rules.peep) this.changes.peep = "0"; // a peep is at one card
    if (name === "rules" && this.book.draw !== 1 && this.changes.draw !== "1") delete this.changes.peep;
    if (["rules", "garnet", "min_bid"].includes(name)) {
      this.stakes = Object.fromEntries(Object.entries(this.stakes).filter(([bid]) => !isOwnBid(bid)));
    }
  }

  /**
   * The server works out what the choices come to, such as which bids are left.
   * @param {AbortSignal} signal
   */
  async describe(signal) {
    this.rules = await ask(`rules?${new URLSearchParams(this.ruleFields())}`, { signal });
  }

  /** @param {Call[]} before */
  legalCalls(before) {
    const { calls, bids } = this.rules;
    const high = Math.max(0, ...before.map((call) => calls.indexOf(call)));
    if (high && bids[calls[high]].final) return ["pass"];
    return ["pass", ...calls.slice(high + 1).filter((call) => (bids[call].only_over ?? calls[high]) === calls[high])];
  }

  /**
   * The `seat` that declares after a whole auction, if any does, and its `call`.
   * @param {Call[]} calls
   */
  contractOf(calls, players = this.players) {
    const seat = calls.findLastIndex((call) => call !== "pass");
    const forced = { eldest: 0, dealer: players - 1 }[this.rules.all_pass];
    return seat >= 0 ? { seat, call: calls[seat] } : { seat: forced, call: this.rules.calls[1] };
  }

  /**
   * The rules alone, as a request's fields.
   * @returns {Record<string, string>}
   */
  ruleFields() {
    const stakes = Object.entries(this.stakes)
      .map(([bid, [win, lose]]) => `${bid}:${win}/${lose}`)
      .join(",");
    return { rules: this.bookName, ...this.changes, ...(stakes && { stakes }) };
  }

  get ruleQuery() {
    return `${new URLSearchParams(this.ruleFields())}`;
  }

  fields() {
    return { players: this.players, ...this.ruleFields(), opponents: this.opponents };
  }

  query(opponents = this.opponents) {
    const rules = Object.entries({ players: `${this.players}`, ...this.ruleFields() });
    return new URLSearchParams([...rules, ...opponents.map((name) => ["opponents", name])]);
  }

  /**
   * Give what the page calls a strategy.
   * @param {string} name
   */
  titleOf(name) {
    const [bidder] = (name || "solved").split(/[+ ]/);
    return Object.hasOwn(this.menu.titles, bidder) ? this.menu.titles[bidder] : name;
  }

  /**
   * Say in a sentence what an answer for these rules rests on.
   * @param {Rules} rules
   * @param {number} players
   */
  inWords(rules, players) {
    const standard = this.menu.rules.find(({ name }) => name === "standard") ?? this.book;
    const own = differences({ ...rules, pack: standard.pack }, standard);
    return `${players} players, ${rules.pack} cards, ${own.join(", ") || "standard rules"}.`;
  }
}

export const table = new Table();
