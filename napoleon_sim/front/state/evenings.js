// The evenings that this browser keeps, each under a key of its own, and the one that this tab has open.

import { kept, keptForThisTab } from "./storage.js";

const VERSION = 1;
const PREFIX = "nap-evening-";
const OPEN = "nap-open-evening";
/** Where a release that kept only one evening put its `text` and `name`. */
const DRAFT = "nap-review-draft";

/** @typedef {{ version: number, began: number, changed: number, text: string, name: string, rules: string }} Kept */

const newKey = () => `${PREFIX}${Date.now().toString(36)}${Math.random().toString(36).slice(2, 8)}`;
/** @returns {Kept} */
const blank = () => ({ version: VERSION, began: Date.now(), changed: 0, text: "", name: "", rules: "" });

/** @param {string} key */
function parsed(key) {
  try {
    return JSON.parse(kept.get(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Kept | null} stored */
export const canOpen = (stored) => stored?.version === VERSION && typeof stored.text === "string";

/**
 * List the evenings, with the latest first.
 * @returns {(Kept & { key: string })[]}
 */
export const evenings = () =>
  kept
    .keys()
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => ({ ...parsed(key), key }))
    .sort((one, other) => (other.changed ?? 0) - (one.changed ?? 0));

function adoptDraft() {
  const { text, name = "" } = parsed(DRAFT) ?? {};
  if (text?.trim() && kept.set(newKey(), JSON.stringify({ ...blank(), changed: Date.now(), text, name })))
    kept.set(DRAFT, null);
}

class Evening {
  key = "";
  /** `rules` is a query, or empty if they aren't known. */
  now = blank();
  /** @type {string | null} What was stored when this tab last looked. */
  #seen = null;
  /** What the user must know about the last attempt to keep it. */
  warning = "";

  /** Open the evening that this tab had, or else the latest. */
  resume() {
    adoptDraft();
    this.open(keptForThisTab.get(OPEN) ?? evenings().find(canOpen)?.key);
  }

  /** With no key, it is a new evening. */
  open(key = newKey()) {
    const stored = parsed(key);
    this.key = canOpen(stored) || kept.get(key) === null ? key : newKey();
    this.now = canOpen(stored) ? stored : blank();
    this.#seen = kept.get(this.key);
    this.warning = "";
    keptForThisTab.set(OPEN, this.key);
  }

  /**
   * Change the evening and keep it. If another tab has changed it unseen, both versions are kept.
   * @param {Partial<Kept>} changes
   */
  change(changes) {
    this.warning = "";
    if (kept.get(this.key) !== this.#seen) {
      this.key = newKey();
      this.warning = "Another tab changed this evening, so yours is now kept as a separate one.";
      keptForThisTab.set(OPEN, this.key);
    }
    this.now = { ...this.now, ...changes, changed: Date.now() };
    if (!kept.set(this.key, this.now.text.trim() ? JSON.stringify(this.now) : null))
      this.warning = "This browser can’t keep the evening. Copy its text from “Type or upload” before you leave.";
    this.#seen = kept.get(this.key);
  }

  /** @param {string} key */
  forget(key) {
    kept.set(key, null);
    if (key === this.key) this.open();
  }

  get lines() {
    return this.now.text.split("\n");
  }

  /**
   * Give the text with `line` in place of `old`, or at the end if there is no such line any more. Null removes it.
   * @param {{ at: number, line: string } | null} old
   * @param {string | null} line
   */
  textWith(old, line) {
    const lines = this.now.text.trim() ? this.now.text.replace(/\n+$/, "").split("\n") : [];
    const at = old ? (lines[old.at] === old.line ? old.at : lines.indexOf(old.line)) : -1;
    lines.splice(at < 0 ? lines.length : at, 1, ...(line === null ? [] : [line]));
    return lines.join("\n");
  }
}

export const evening = new Evening();
