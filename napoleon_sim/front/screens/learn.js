// The Learn screen: your own table's rules, the words, the crib and the maxims.

import { byId, find, setWaiting, showError, writingTo } from "../draw/dom.js";
import { showTableIn } from "../draw/table-controls.js";
import { drawCrib, drawMaxims, drawRules, drawWords } from "../draw/teaching.js";
import { ask, failure, oneAtATime } from "../state/api.js";
import { table } from "../state/table.js";
import { beginGuidedDeal } from "./practise.js";

/**
 * Each topic is drawn from the answer of its route, if it has one.
 * @type {Record<string, { route?: string, draw: (answer: any) => Node[] }>}
 */
const TOPICS = {
  rules: { route: "how-to-play", draw: drawRules },
  words: { draw: drawWords },
  crib: { route: "primer", draw: drawCrib },
  maxims: { route: "primer", draw: drawMaxims },
};
const page = byId("learn-page");
const status = byId("learn-status");
const latest = oneAtATime();

const chosen = () => find("[name=topic]:checked", HTMLInputElement, page);
const following = () => chosen().closest("label")?.nextElementSibling?.querySelector("input");

async function showTopic() {
  const signal = latest();
  const { route, draw } = TOPICS[chosen().value];
  byId("next-topic").hidden = !following();
  byId("next-topic").textContent = `Next: ${following()?.closest("label")?.textContent}`;
  byId("topic").replaceChildren();
  showError(byId("learn-error"), null);
  setWaiting(status, route === "primer" ? "Working it out for this table. That is done once, and kept…" : "");
  try {
    const answer = route && (await ask(`${route}?${table.query([])}`, { signal, onProgress: writingTo(status) }));
    byId("topic").replaceChildren(...draw(answer));
  } catch (error) {
    if (signal.aborted) return;
    showError(byId("learn-error"), failure(error), showTopic);
  }
  setWaiting(status, "");
}

/** @type {import("../main.js").Screen} */
export const learn = {
  setUp() {
    page.addEventListener("change", showTopic);
    byId("guided-deal").addEventListener("click", beginGuidedDeal);
    byId("next-topic").addEventListener("click", () => {
      const next = following();
      next?.click();
      next?.focus();
      scrollTo(0, 0);
    });
  },
  show() {
    showTableIn(page, { onChange: showTopic });
    return showTopic();
  },
};
