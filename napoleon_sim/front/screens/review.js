// The Review page: a log in, and what its decisions cost out.

import { drawReview } from "../draw/answers.js";
import { button, byId, find, make, setWaiting, showError, waitingOn, writingTo } from "../draw/dom.js";
import { showTableIn } from "../draw/table-controls.js";
import { ask, failure, oneAtATime } from "../state/api.js";
import { kept, keptForThisTab } from "../state/storage.js";
import { table } from "../state/table.js";
import { plural } from "../state/words.js";

const DRAFT = "nap-review-draft";
const ANSWER = "nap-review-answer";
const form = byId("log");
const log = find("[name=log]", HTMLTextAreaElement, form);
const file = find("[name=file]", HTMLInputElement, form);
const name = find("[name=name]", HTMLInputElement, form);
const status = byId("review-status");
const latest = oneAtATime();
/**
 * Why each bad line was refused, by its text, so that its mark follows it and goes when it is mended.
 * @type {Map<string, string>}
 */
let causes = new Map();

/** The marks are on a copy of the text that lies behind the box, and also gives it its height. */
function drawMarks() {
  const lines = log.value.split("\n");
  const copies = lines.map((line) => make(causes.has(line) ? "mark" : "div", {}, line || " "));
  byId("marks").replaceChildren(...copies);
  const goTo = (/** @type {number} */ at) => {
    const start = lines.slice(0, at).reduce((sum, line) => sum + line.length + 1, 0);
    log.focus({ preventScroll: true });
    log.setSelectionRange(start, start);
    copies[at].scrollIntoView({ block: "center" });
  };
  const bad = [...lines.keys()].filter((at) => causes.has(lines[at]));
  byId("bad-lines").replaceChildren(
    ...bad.map((at) =>
      make(
        "li",
        {},
        button(`Line ${at + 1}`, () => goTo(at), "link"),
        `: ${causes.get(lines[at])}`,
      ),
    ),
  );
}

function saveDraft() {
  kept.set(DRAFT, JSON.stringify({ text: log.value, name: name.value, causes: [...causes] }));
  drawMarks();
}

/**
 * @param {string} text
 * @param {BadLine[]} badLines
 */
function markBadLines(text, badLines = []) {
  const lines = text.split("\n");
  causes = new Map(badLines.map(({ line, cause }) => [lines[line - 1], cause]));
  saveDraft();
}

async function reviewLog() {
  const signal = latest();
  const [text, rules] = [log.value, `${new URLSearchParams(table.ruleFields())}`];
  const whose = name.value.trim() ? `&${new URLSearchParams({ name: name.value })}` : "";
  showError(byId("review-error"), null);
  byId("reviewed").replaceChildren();
  keptForThisTab.set(ANSWER, null);
  setWaiting(status, "Going over every decision…");
  try {
    const answer = await ask(`review?${rules}${whose}`, {
      method: "POST",
      body: new Blob([text]),
      signal,
      onProgress: writingTo(status),
    });
    const shown = { answer: withoutDecisions(answer), text, rules };
    keptForThisTab.set(ANSWER, JSON.stringify(shown));
    markBadLines(text, answer.bad_lines);
    draw(shown);
    if (!causes.size) showAccount();
  } catch (thrown) {
    if (signal.aborted) return;
    const error = failure(thrown);
    setWaiting(status, "");
    markBadLines(text, error.bad_lines);
    if (!causes.size) showError(byId("review-error"), error, reviewLog);
  }
  byId("marks").querySelector("mark")?.scrollIntoView({ block: "center" });
}

/**
 * Every decision would be too much to store. All that the page needs of them is who had any graded.
 * @param {Review} review
 */
function withoutDecisions({ decisions = [], seats, ...rest }) {
  const graded = new Set(decisions.map((row) => row.name?.toLowerCase()));
  return { ...rest, seats: seats.map((row) => ({ ...row, graded: !row.name || graded.has(row.name.toLowerCase()) })) };
}

const showAccount = () => byId("review-panel").scrollIntoView();

/** @param {{ answer: Review, text: string, rules: string }} shown */
function draw({ answer, text, rules }) {
  const outcome = make("p", { class: "status", role: "status" });
  /**
   * @param {Reviewed} person
   * @param {HTMLElement} control
   */
  async function keep(person, control) {
    setWaiting(outcome, "Making puzzles…");
    const whose = new URLSearchParams(
      person.name ? { name: person.name } : person.who === "You" ? { name: "me" } : { seat: `${person.seat}` },
    );
    const asking = ask(`puzzles?${rules}&${whose}`, {
      method: "POST",
      body: new Blob([text]),
      onProgress: writingTo(outcome),
    });
    const made = await waitingOn(control, asking).catch((error) => error);
    setWaiting(outcome, "");
    if (made instanceof Error) showError(outcome, made, () => keep(person, control));
    else outcome.append(...puzzlesInWords(made));
    outcome.scrollIntoView({ block: "nearest" });
  }
  const erred = answer.seats.filter((person) => answer.mistakes.some((row) => row.who === person.who));
  const offers = erred.map((person) =>
    button(
      ["you", "me"].includes(person.who.toLowerCase()) ? "Practise your mistakes" : `Practise as ${person.who}`,
      (control) => keep(person, control),
    ),
  );
  byId("reviewed").replaceChildren(...drawReview(answer), make("p", { class: "actions start" }, offers), outcome);
  setWaiting(status, "");
  status.append(`${plural(answer.reviewed, "deal")} reviewed. `, button("Read it", showAccount, "to-answer link"));
}

/** @param {{ puzzles: number, added: number }} made */
function puzzlesInWords({ puzzles, added }) {
  const drills = make("a", { href: "#drills" }, "Drills");
  if (added)
    return [
      `${plural(added, "puzzle")} added to `,
      drills,
      puzzles > added ? `, which had the other ${puzzles - added}.` : ".",
    ];
  if (puzzles)
    return ["Nothing new: ", drills, ` already has ${puzzles === 1 ? "this puzzle" : `these ${puzzles} puzzles`}.`];
  return ["No puzzle was made. That needs a mistake of half a chip or more, with every card before it known."];
}

/** The server reads a file's encoding. Its text then goes in the box, where it can be mended, and is kept. */
async function upload() {
  const chosen = file.files?.[0];
  if (!chosen || (log.value.trim() && !confirm("Put this file in place of the deals in the box?"))) {
    file.value = "";
    return;
  }
  showError(byId("review-error"), null);
  setWaiting(status, "Reading the file…");
  const read = await ask("text", { method: "POST", body: chosen, signal: latest() }).catch((error) => error);
  if (read.name === "AbortError") return;
  setWaiting(status, "");
  if (read instanceof Error) return showError(byId("review-error"), read, upload);
  [log.value, file.value] = [read.text, ""];
  await reviewLog();
}

function setUp() {
  const draft = JSON.parse(kept.get(DRAFT) ?? "null") ?? { text: "", name: "", causes: [] };
  [log.value, name.value, causes] = [draft.text, draft.name, new Map(draft.causes)];
  drawMarks();
  const last = JSON.parse(keptForThisTab.get(ANSWER) ?? "null");
  if (last) draw(last);
  for (const box of [log, name]) box.addEventListener("input", saveDraft);
  /** @type {Promise<void> | null} */
  let reading = null;
  file.addEventListener("change", () => {
    reading = upload().finally(() => {
      reading = null;
    });
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    waitingOn(event.submitter, reading ?? reviewLog());
  });
}

/** @type {import("../main.js").Screen} */
export const review = { setUp, show: () => showTableIn(form) };
