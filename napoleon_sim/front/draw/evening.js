// Drawing an evening: its deals as they were read, the marks on its text, and the list of those that are kept.

import { canOpen, evening, evenings } from "../state/evenings.js";
import { readingOf, rowsOf } from "../state/readings.js";
import { BLANK, callName, cardsText, inHandOrder, plural, sentence } from "../state/words.js";
import { button, byId, make } from "./dom.js";

/** @typedef {ReturnType<typeof rowsOf>[number]} Row */

/** @param {ReadDeal} deal */
function particulars({ seat, players, hands, calls, plays, is_one_hand }) {
  const hand = seat && hands[seat - 1]?.length ? cardsText(inHandOrder(hands[seat - 1]).join(" ")) : "";
  const cards = plays.map((card) => (card === BLANK ? card : cardsText(card))).join(" ");
  return [
    hand ? `${hand}, in seat ${seat} of ${players}.` : `${players} players.`,
    `Calls: ${calls.map(callName).join(", ")}.`,
    cards && `${is_one_hand ? "One hand’s cards" : "Played"}: ${cards}.`,
  ];
}

/** @param {Record<"edit" | "tapIn" | "remove", (row: Row) => unknown>} actions */
export function drawDeals({ edit, tapIn, remove }) {
  /** @param {Row} row */
  const item = (row) => {
    const title = row.deal ? `Deal ${row.number}` : `Line ${row.at + 1}`;
    /** @type {[string, (row: Row) => unknown][]} */
    const offers = row.deal
      ? [["Edit", edit]]
      : [
          ["Edit", edit],
          ["Tap it in", tapIn],
        ];
    offers.push(["Remove", remove]);
    const buttons = offers.map(([text, act]) =>
      make("button", { type: "button", "aria-label": `${text}: ${title}`, onclick: () => act(row) }, text),
    );
    return make(
      "li",
      { class: !row.deal && "error", "data-at": row.at },
      make("p", {}, make("b", {}, `${title}: `), sentence(row.deal?.understood ?? row.cause ?? "")),
      (row.deal ? particulars(row.deal) : [row.line.slice(0, 200)]).map((text) => make("p", { class: "small" }, text)),
      make("p", { class: "row-actions" }, buttons),
    );
  };
  byId("deals").replaceChildren(...rowsOf(evening.lines).map(item));
}

/** The marks are on a copy of the text that lies behind the box, and also gives it its height. */
export function drawMarks() {
  const copies = evening.lines.map((line) => make(readingOf(line)?.cause ? "mark" : "div", {}, line || " "));
  byId("marks").replaceChildren(...copies);
}

/** @param {Record<"open" | "forget", (key: string) => unknown>} actions */
export function drawEvenings({ open, forget }) {
  const items = evenings().map((each) => {
    if (!canOpen(each)) return make("li", {}, "An evening that this version of Nap can’t open. It is left as it is.");
    const when = new Date(each.began).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const size = plural(each.text.split("\n").filter((line) => line.trim()).length, "line");
    const opener = each.key === evening.key ? make("b", {}, "Open now") : button("Open", () => open(each.key));
    const deleter = button("Delete", () => confirm(`Delete the evening of ${when}?`) && forget(each.key));
    return make("li", {}, make("p", {}, `${when}: ${size}`), make("p", { class: "row-actions" }, opener, deleter));
  });
  byId("evenings").replaceChildren(...items);
  byId("evenings-box").hidden = !items.length;
}
