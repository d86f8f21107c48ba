// The Review page: an evening in, tapped or typed, and what its decisions cost out.

import { drawReview } from "../draw/answers.js";
import {
  button,
  byId,
  find,
  ignoreDoubleClicks,
  make,
  setWaiting,
  showError,
  waitingOn,
  writingTo,
} from "../draw/dom.js";
import { entryForm } from "../draw/entry-form.js";
import { drawDeals, drawEvenings, drawMarks } from "../draw/evening.js";
import { borrowRules, showTableIn } from "../draw/table-controls.js";
import { ask, failure, oneAtATime } from "../state/api.js";
import { Entry } from "../state/entry.js";
import { evening } from "../state/evenings.js";
import { read, rowsOf } from "../state/readings.js";
import { keptForThisTab } from "../state/storage.js";
import { table } from "../state/table.js";
import { plural } from "../state/words.js";

/** @typedef {import("../draw/evening.js").Row} Row */
/** @typedef {{ text: string, rules: string, name: string }} Asked */
/** @typedef {Asked & { answer: Review }} Account */

const ANSWER = "nap-review-answer";
const MILLISECONDS_AFTER_TYPING = 400;
const form = byId("log");
const log = find("[name=log]", HTMLTextAreaElement, form);
const file = find("[name=file]", HTMLInputElement, form);
const name = find("[name=name]", HTMLInputElement, form);
const status = byId("review-status");
const [latest, latestReading] = [oneAtATime(), oneAtATime()];
/** @type {Asked | null} What the account is about, whether it is on show or on its way. */
let asked = null;
let typing = 0;

/** @returns {Asked} */
const question = () => ({ text: evening.now.text, rules: table.ruleQuery, name: evening.now.name.trim() });
const hasOtherRules = () => Boolean(evening.now.text.trim()) && !["", table.ruleQuery].includes(evening.now.rules);

function dropAccount() {
  latest();
  asked = null;
  keptForThisTab.set(ANSWER, null);
  byId("reviewed").replaceChildren();
  showError(byId("review-error"), null);
  setWaiting(status, "");
}

/** Draw all that needs no word from the server. An account of anything but what is now on the form goes. */
function drawEvening() {
  if (JSON.stringify(asked) !== JSON.stringify(question())) dropAccount();
  if (log.value !== evening.now.text) log.value = evening.now.text;
  if (name.value !== evening.now.name) name.value = evening.now.name;
  byId("evening-warning").textContent = evening.warning;
  byId("other-rules").hidden = !hasOtherRules();
  byId("review-it").hidden = !evening.now.text.trim();
  byId("add-deal").classList.toggle("primary", !evening.now.text.trim());
  drawMarks();
  drawEvenings({ open: openEvening, forget });
}

async function refresh() {
  const signal = latestReading();
  clearTimeout(typing);
  drawEvening();
  const faults = await read(evening.lines, signal).catch(failure);
  if (signal.aborted) return;
  if (faults instanceof Error) showError(byId("reading-error"), faults, refresh);
  else byId("reading-error").textContent = faults.join("\n");
  drawMarks();
  drawDeals({ edit, tapIn, remove });
  const bad = rowsOf(evening.lines).filter((row) => row.cause);
  const count = `${plural(bad.length, "line")} can’t be read. `;
  byId("bad-lines").replaceChildren(
    ...(bad.length ? [count, button("See why", () => showRow(bad[0].at), "link")] : []),
  );
}

/** @param {number} at */
const showRow = (at) => document.querySelector(`#deals [data-at="${at}"]`)?.scrollIntoView({ block: "center" });

/**
 * An evening takes the rules on show, unless it was kept under others and nobody has yet chosen between them.
 * @param {{ text?: string, name?: string }} changes
 */
const change = (changes) => evening.change(hasOtherRules() ? changes : { ...changes, rules: table.ruleQuery });

function takeRules() {
  evening.change({ rules: table.ruleQuery });
  refresh();
}

/** @param {string} [key] */
async function openEvening(key) {
  evening.open(key);
  if (hasOtherRules()) await borrowRules(evening.now.rules);
  await refresh();
  scrollTo(0, 0);
}

/** @param {string} key */
function forget(key) {
  evening.forget(key);
  refresh();
}

/** @param {Row | null} row The line to be replaced, if any. */
function tapIn(row) {
  const before = rowsOf(evening.lines.slice(0, row?.at));
  entryForm.begin(Entry.after(before.at(-1)?.deal), row);
}

/**
 * A line that says more than taps can, such as names or other hands, is edited as text.
 * @param {Row} row
 */
function edit(row) {
  const entry = row.deal && Entry.of(row.line, row.deal);
  if (entry) return entryForm.begin(entry, row);
  const start = evening.lines.slice(0, row.at).reduce((sum, line) => sum + line.length + 1, 0);
  byId("typing-box").toggleAttribute("open", true);
  log.focus({ preventScroll: true });
  log.setSelectionRange(start, start);
  byId("marks").children[row.at].scrollIntoView({ block: "center" });
}

/** @param {Row} row */
function remove(row) {
  if (!confirm(`Remove ${row.deal ? `deal ${row.number}` : `line ${row.at + 1}`}?`)) return;
  change({ text: evening.textWith(row, null) });
  refresh();
}

async function reviewLog() {
  refresh();
  dropAccount();
  const [signal, own] = [latest(), question()];
  asked = own;
  setWaiting(status, "Going over every decision…");
  try {
    const answer = await ask(`review?${own.rules}${own.name && `&${new URLSearchParams({ name: own.name })}`}`, {
      method: "POST",
      body: new Blob([own.text]),
      signal,
      onProgress: writingTo(status),
    });
    const account = { ...own, answer: withoutDecisions(answer) };
    keptForThisTab.set(ANSWER, JSON.stringify(account));
    drawAccount(account);
    if (!answer.bad_lines.length) showAccount();
  } catch (thrown) {
    if (signal.aborted) return;
    const error = failure(thrown);
    setWaiting(status, "");
    if (error.other_errors) byId("review-error").textContent = error.other_errors.join("\n");
    else showError(byId("review-error"), error, reviewLog);
    if (error.bad_lines?.length) showRow(error.bad_lines[0].line - 1);
  }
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

/** @param {Account} account */
function drawAccount({ answer, text, rules }) {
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

/** The server reads a file's encoding. Its text then becomes an evening of its own, which can be mended. */
async function upload() {
  const chosen = file.files?.[0];
  if (!chosen) return;
  dropAccount();
  setWaiting(status, "Reading the file…");
  const found = await ask("text", { method: "POST", body: chosen }).catch(failure);
  setWaiting(status, "");
  if (found instanceof Error) return showError(byId("review-error"), found, upload);
  if (evening.now.text.trim()) evening.open();
  [log.value, file.value] = [found.text, ""];
  change({ text: log.value });
  await reviewLog();
}

function setUp() {
  evening.resume();
  /** @type {Account | null} */
  const last = JSON.parse(keptForThisTab.get(ANSWER) ?? "null");
  if (last) {
    asked = { text: last.text, rules: last.rules, name: last.name };
    drawAccount(last);
  }
  entryForm.setUp(async (replaced, line) => {
    change({ text: evening.textWith(replaced, line) });
    await refresh();
    byId("add-deal").focus({ preventScroll: true });
    showRow(evening.lines.lastIndexOf(line));
  });
  for (const box of [log, name])
    box.addEventListener("input", () => {
      change({ text: log.value, name: name.value });
      drawEvening();
      clearTimeout(typing);
      typing = setTimeout(refresh, MILLISECONDS_AFTER_TYPING);
    });
  addEventListener("storage", ({ key }) => {
    if (key === evening.key) evening.open(key);
    if (!byId("review-page").hidden) refresh();
  });
  ignoreDoubleClicks(byId("deals"));
  byId("add-deal").addEventListener("click", () => tapIn(null));
  byId("new-evening").addEventListener("click", () => openEvening());
  byId("its-rules").addEventListener("click", () => openEvening(evening.key));
  byId("these-rules").addEventListener("click", takeRules);
  file.addEventListener("change", upload);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    waitingOn(event.submitter, reviewLog());
  });
}

function show() {
  showTableIn(form, { onChange: takeRules });
  entryForm.refresh();
  refresh();
}

/** @type {import("../main.js").Screen} */
export const review = { setUp, show };
