// The Progress page: how many chips you give away, and whether that is falling.

import { ask, oneAtATime } from "../state/api.js";
import { byId, folded, make, setWaiting, showError, table, waitingOn } from "../draw/dom.js";
import { forgetMatch } from "./practise.js";
import { plural } from "../state/words.js";

const PARTS = { calls: "In calls", leads: "In opening leads", cards: "In later cards" };
const MILLISECONDS_BETWEEN_LOOKS = 1000;
const latest = oneAtATime();
const BOX = { width: 340, height: 190, left: 38, right: 12, top: 8, bottom: 36 };
const rounded = (row, key) => row[key].toFixed(row.high - row.low > 0.4 ? 1 : 2);
const range = (row) => `${rounded(row, "low")} to ${rounded(row, "high")}`;
const cost = (row) => `${rounded(row, "cost")} (${range(row)})`;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function drawCourse(course) {
  const [first, last] = [course[0], course.at(-1)];
  const top = Math.ceil(2 * Math.max(...course.map((point) => point.high))) / 2;
  const x = (deal) => BOX.left + ((deal - first.deal) / (last.deal - first.deal)) * (BOX.width - BOX.left - BOX.right);
  const y = (chips) => BOX.top + (1 - chips / top) * (BOX.height - BOX.top - BOX.bottom);
  const line = (points, key) => points.map((point) => `${x(point.deal)},${y(point[key])}`).join(" ");
  const said = `Chips given away a deal: ${first.cost.toFixed(1)} at first, and ${last.cost.toFixed(1)} lately.`;
  return svg("svg", { viewBox: `0 0 ${BOX.width} ${BOX.height}`, role: "img", "aria-label": said, class: "course" },
    ...[0, top / 2, top].flatMap((chips) => [
      svg("line", { x1: BOX.left, x2: BOX.width - BOX.right, y1: y(chips), y2: y(chips) }),
      svg("text", { x: BOX.left - 5, y: y(chips) + 4, "text-anchor": "end" }, `${chips}`),
    ]),
    svg("polygon", { points: `${line(course, "high")} ${line([...course].reverse(), "low")}` }),
    svg("polyline", { points: line(course, "cost") }),
    ...[first, last].map(({ deal }) => svg("text", { x: x(deal), y: y(0) + 15, "text-anchor": "middle" }, `${deal}`)),
    svg("text", { x: (BOX.width + BOX.left) / 2, y: BOX.height - 5, "text-anchor": "middle" }, "Deals played"));
}

function unaided({ deals, parts }) {
  const fewest = Math.min(...parts.map((row) => row.deals));
  return fewest < deals ? `. Hints and deals that you sat out don’t count, so part of it rests on only ${fewest} of them` : "";
}

function drawProgress(progress) {
  if (!progress.deals && progress.waiting) return [make("h2", {}, "Progress")];
  if (!progress.deals) return [make("h2", {}, "Progress"), make("p", {}, "Play a deal in Practise without hints, and your figure appears here.")];
  const rivals = [...progress.yardsticks, { ...progress, strategy: "You" }].sort((one, other) => one.cost - other.cost);
  return [
    make("h2", {}, `You give away ${rounded(progress, "cost")} chips a deal`),
    make("p", { class: "small" }, `Most likely ${range(progress)}, from ${plural(progress.deals, "deal")}${unaided(progress)}. Less is better.`),
    table("Where they go", ["Where", "Chips a deal"], progress.parts.map((row) => ({ cells: [PARTS[row.part], cost(row)] }))),
    make("h3", {}, "Beside the built-in strategies"),
    table("In your place", ["In your place", "Chips a deal"], rivals.map((row) => ({ best: row.strategy === "You", cells: [row.strategy, cost(row)] }))),
    make("h3", {}, "Chips given away a deal, over time"),
    progress.course.length > 1 ? drawCourse(progress.course) : make("p", {}, "This is drawn after ten deals or so."),
    make("h3", {}, "Your costliest habits"),
    progress.habits.length ? make("ul", {}, progress.habits.map((habit) => make("li", {}, habit)))
      : make("p", {}, "None yet: a habit is the same kind of mistake three times."),
    folded("How this was worked out", make("p", { class: "small" },
      "Each of your choices is played out against the best one, and so is each strategy’s in the same position. A peep counts with the calls, and a discard after a draw with the opening leads. Choices after a hint don’t count. The ranges and the band are 95% intervals.")),
  ];
}

/** Deals are graded in the background, so it looks again for as long as any is waiting. */
async function look(signal) {
  const status = byId("progress-status");
  try {
    const progress = await ask("progress", { signal });
    byId("figures").replaceChildren(...drawProgress(progress), make("p", { class: "note" }, progress.notice));
    byId("history").hidden = false;
    setWaiting(status, progress.waiting ? `The coach is still going over ${plural(progress.waiting, "deal")}…` : "");
    if (progress.waiting) setTimeout(() => byId("progress-page").hidden || look(signal), MILLISECONDS_BETWEEN_LOOKS);
  } catch (error) {
    if (signal.aborted) return;
    setWaiting(status, "");
    showError(byId("progress-error"), error, showProgress);
  }
}

export function showProgress() {
  showError(byId("progress-error"), null);
  setWaiting(byId("progress-status"), "Going over your deals…");
  return look(latest());
}

async function forget() {
  if (!confirm("Delete all your matches, deals and puzzles? This can’t be undone.")) return;
  try {
    await waitingOn(byId("forget"), ask("history", { method: "DELETE" }));
    forgetMatch();
    await showProgress();
  } catch (error) {
    showError(byId("progress-error"), error, forget);
  }
}

byId("forget").addEventListener("click", forget);
