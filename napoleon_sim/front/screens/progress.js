// The Progress page: how many chips you give away, and whether that is falling.

import { button, byId, folded, make, setWaiting, showError, table, waitingOn } from "../draw/dom.js";
import { ask, failure, oneAtATime } from "../state/api.js";
import { table as yourTable } from "../state/table.js";
import { listed, plural } from "../state/words.js";
import { drillHabit } from "./drills.js";
import { forgetMatch } from "./practise.js";

/** @type {Record<string, string>} */
const PARTS = { calls: "calls", leads: "opening leads", cards: "later cards" };
const MILLISECONDS_BETWEEN_LOOKS = 1000;
const latest = oneAtATime();
const BOX = { width: 340, height: 190, left: 38, right: 12, top: 8, bottom: 36 };
/**
 * @param {Cost} row
 * @param {keyof Cost} key
 */
const rounded = (row, key) => row[key].toFixed(row.high - row.low > 0.4 ? 1 : 2);
/** @param {Cost} row */
const range = (row) => `${rounded(row, "low")} to ${rounded(row, "high")}`;
/** @param {Cost} row */
const cost = (row) => `${rounded(row, "cost")} (${range(row)})`;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @param {Progress["course"]} course */
function drawCourse(course) {
  const [first, last] = [course[0], course[course.length - 1]];
  const top = Math.ceil(2 * Math.max(...course.map((point) => point.high))) / 2;
  const x = (/** @type {number} */ deal) =>
    BOX.left + ((deal - first.deal) / (last.deal - first.deal)) * (BOX.width - BOX.left - BOX.right);
  const y = (/** @type {number} */ chips) => BOX.top + (1 - chips / top) * (BOX.height - BOX.top - BOX.bottom);
  /** @type {(points: Progress["course"], key: keyof Cost) => string} */
  const line = (points, key) => points.map((point) => `${x(point.deal)},${y(point[key])}`).join(" ");
  const said = `Chips given away a deal: ${first.cost.toFixed(1)} at first, and ${last.cost.toFixed(1)} lately.`;
  return svg(
    "svg",
    { viewBox: `0 0 ${BOX.width} ${BOX.height}`, role: "img", "aria-label": said, class: "course" },
    ...[0, top / 2, top].flatMap((chips) => [
      svg("line", { x1: BOX.left, x2: BOX.width - BOX.right, y1: y(chips), y2: y(chips) }),
      svg("text", { x: BOX.left - 5, y: y(chips) + 4, "text-anchor": "end" }, `${chips}`),
    ]),
    svg("polygon", { points: `${line(course, "high")} ${line([...course].reverse(), "low")}` }),
    svg("polyline", { points: line(course, "cost") }),
    ...[first, last].map(({ deal }) => svg("text", { x: x(deal), y: y(0) + 15, "text-anchor": "middle" }, `${deal}`)),
    svg("text", { x: (BOX.width + BOX.left) / 2, y: BOX.height - 5, "text-anchor": "middle" }, "Deals played"),
  );
}

/** @param {Progress} progress */
function unaided({ deals, parts }) {
  const fewest = Math.min(...parts.map((row) => row.deals));
  return fewest < deals
    ? `. Hints and deals that you sat out don’t count, so part of it rests on only ${fewest} of them`
    : "";
}

/**
 * @param {string} habit
 * @param {Cure} cure
 */
const drawHabit = (habit, cure) =>
  make(
    "li",
    {},
    make("b", {}, habit),
    make("p", {}, cure.cure),
    button("Drill this", () => drillHabit(cure)),
  );

/** @param {Progress} progress */
function drawProgress(progress) {
  if (!progress.deals && progress.waiting) return [make("h2", {}, "Progress")];
  if (!progress.deals)
    return [
      make("h2", {}, "Progress"),
      make("p", {}, "Play a deal in Practise without hints, and your figure appears here."),
    ];
  const rivals = [
    ...progress.yardsticks.map((row) => ({ ...row, strategy: yourTable.titleOf(row.strategy) })),
    { ...progress, strategy: "You" },
  ].sort((one, other) => one.cost - other.cost);
  const counted = progress.parts.map((row) => PARTS[row.part]);
  const hinted = Object.values(PARTS).filter((part) => !counted.includes(part));
  return [
    make(
      "h2",
      {},
      `You give away ${rounded(progress, "cost")} chips a deal${hinted.length ? ` in ${listed(counted)}` : ""}`,
    ),
    make(
      "p",
      { class: "note" },
      hinted.length ? `Your ${listed(hinted)} will count once you make them without a hint.` : "",
    ),
    make(
      "p",
      { class: "small" },
      `Most likely ${range(progress)}, from ${plural(progress.deals, "deal")}${unaided(progress)}. Less is better.`,
    ),
    table(
      "Where they go",
      ["Where", "Chips a deal"],
      progress.parts.map((row) => ({ cells: [`In ${PARTS[row.part]}`, cost(row)] })),
    ),
    make("h3", {}, "Beside the computer’s players"),
    table(
      "In your place",
      ["In your place", "Chips a deal"],
      rivals.map((row) => ({ best: row.strategy === "You", cells: [row.strategy, cost(row)] })),
    ),
    make("h3", {}, "Chips given away a deal, over time"),
    progress.course.length > 1 ? drawCourse(progress.course) : make("p", {}, "This is drawn after ten deals or so."),
    make("h3", {}, "Your costliest habits"),
    progress.habits.length
      ? make(
          "ul",
          { class: "habits" },
          progress.habits.map((habit, at) => drawHabit(habit, progress.cures[at])),
        )
      : make("p", {}, "None yet: a habit is the same kind of mistake three times."),
    folded(
      "How this was worked out",
      make(
        "p",
        { class: "small" },
        "Each of your choices is played out against the best one, and so is each of the computer’s players’ in the same position. A peep counts with the calls, and a discard after a draw with the opening leads. Choices after a hint don’t count, and nor does a deal in which you took a move back. The ranges and the band are 95% intervals.",
      ),
    ),
  ];
}

/**
 * Deals are graded in the background, so it looks again for as long as any is waiting.
 * @param {AbortSignal} signal
 */
async function look(signal) {
  const status = byId("progress-status");
  try {
    /** @type {Progress} */
    const found = await ask("progress", { signal });
    byId("figures").replaceChildren(...drawProgress(found), make("p", { class: "note" }, found.notice));
    byId("history").hidden = false;
    setWaiting(status, found.waiting ? `The coach is still going over ${plural(found.waiting, "deal")}…` : "");
    if (found.waiting) setTimeout(() => byId("progress-page").hidden || look(signal), MILLISECONDS_BETWEEN_LOOKS);
  } catch (error) {
    if (signal.aborted) return;
    setWaiting(status, "");
    showError(byId("progress-error"), failure(error), showProgress);
  }
}

function showProgress() {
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
    showError(byId("progress-error"), failure(error), forget);
  }
}

/** @type {import("../main.js").Screen} */
export const progress = { setUp: () => byId("forget").addEventListener("click", forget), show: showProgress };
