// The Drills page: your own mistakes again, and fresh positions. The next is fetched while you think.

import { ask, oneAtATime } from "../state/api.js";
import { button, byId, keptForThisTab, make, setWaiting, showError, waitingOn, writingTo } from "../draw/dom.js";
import { makeFelt, moveButtons } from "../draw/felt.js";
import { table } from "../state/table.js";
import { plural } from "../state/words.js";

const KEY = "nap-drill-2"; // a tab may still hold a puzzle in an earlier form
const TITLES = { mistakes: "Your mistakes", calls: "Calls", discards: "Discards", leads: "Opening leads", defence: "Defence" };
const FETCHED_AHEAD = 2;
const MILLISECONDS_BETWEEN_COUNTS = 1500;
const form = byId("new-drill");
const status = byId("drills-status");
const felt = makeFelt(byId("drill"), "drill-");
const nextStep = oneAtATime();
const nextStock = oneAtATime();
/** The `kind`, the `table`, how many were `right` of those `tried`, the `puzzle` on show, and how it was `marked`. */
let round = JSON.parse(keptForThisTab.get(KEY));
let stock;

/** Do one step, in place of any that is under way, so that the latest tap always counts. */
async function attempt(work, control) {
  const signal = nextStep();
  showError(byId("drills-error"), null);
  try {
    await waitingOn(control, work(signal).catch((error) => ([404, 409].includes(error.status) ? replacePuzzle(signal) : Promise.reject(error))));
  } catch (error) {
    if (signal.aborted) return;
    emptyStock();
    showError(byId("drills-error"), error, () => attempt(work));
    if (round?.puzzle) draw();
  }
  if (!signal.aborted) setWaiting(status, "");
}

function emptyStock() {
  stock = { puzzles: [], signal: nextStock() };
}

function fillStock() {
  const onProgress = (text) => status.classList.contains("waiting") && writingTo(status)(text);
  while (round.kind !== "mistakes" && stock.puzzles.length < FETCHED_AHEAD) {
    stock.puzzles.push(ask("drills", { method: "POST", body: { ...round.table, kind: round.kind }, signal: stock.signal, onProgress }));
    stock.puzzles.at(-1).catch(() => {}); // it is reported when its turn comes
  }
}

async function next(signal) {
  fillStock();
  const puzzle = await (round.kind === "mistakes" ? ask("puzzles", { signal }).then((due) => due.puzzle) : stock.puzzles.shift());
  signal.throwIfAborted();
  if (!puzzle) return stop(signal);
  Object.assign(round, { puzzle, marked: null });
  fillStock();
  draw();
}

/** The puzzle was deleted or answered elsewhere, and so may be those fetched ahead. */
function replacePuzzle(signal) {
  emptyStock();
  return next(signal);
}

function answer(move, control) {
  const { id, turn } = round.puzzle;
  felt.hold();
  attempt(async (signal) => {
    round.marked = await ask(`puzzles/${id}/answer`, { method: "POST", body: { move, turn }, signal });
    round.marked.move = move;
    round.tried += 1;
    round.right += round.marked.right;
    draw();
  }, control);
}

function draw() {
  const { kind, puzzle, marked, right, tried } = round;
  keptForThisTab.set(KEY, JSON.stringify(round));
  form.hidden = true;
  byId("drill").hidden = false;
  felt.title.textContent = TITLES[kind] + (tried ? `: ${right} right, ${tried - right} wrong` : "");
  felt.drawEarlierTricks(puzzle);
  felt.draw(marked ? { ...puzzle, legal: [], phase: "bidding" } : puzzle, puzzle.events.length, answer);
  const end = button("Stop", () => attempt(stop), "quiet way-out");
  if (marked) {
    for (const card of felt.hand.children) card.classList.toggle("chosen", Boolean(marked.move?.includes(card.dataset.card)));
    const back = marked.days ? ` It comes back ${marked.days < 1 ? "soon" : `in ${plural(Math.round(marked.days), "day")}`}.` : "";
    felt.prompt.replaceChildren(make("span", { class: "marking" }, make("b", {}, marked.right ? "Right. " : "Not this time. "), marked.reason + back));
    felt.offer(button("Next", ({ currentTarget: control }) => (felt.hold(), attempt(next, control)), "primary"), end);
  } else felt.offer(...moveButtons(puzzle, answer), end);
  if (marked) for (const each of [felt.moves, felt.prompt]) each.scrollIntoView({ block: "nearest" });
  else felt.bringIntoView();
}

async function stop(signal) {
  round = null;
  emptyStock();
  keptForThisTab.set(KEY, null);
  byId("drill").hidden = true;
  form.hidden = false;
  const { due, later, waiting } = await ask("puzzles", { signal });
  const counts = `${due ? `${plural(due, "position")} to try again` : "None is due now"}.${later ? ` ${later} will come back later.` : ""}`;
  byId("due").textContent = (due + later ? counts : "Costly decisions from practice or a reviewed log come back here, in other suits.")
    + (waiting ? ` The coach is still going over ${plural(waiting, "deal")}.` : "");
  form.querySelector("[value=mistakes]").disabled = !due;
  if (waiting) setTimeout(() => !signal.aborted && form.offsetParent && attempt(stop), MILLISECONDS_BETWEEN_COUNTS);
}

export function setUpDrills() {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const chosen = { kind: event.submitter.value, table: { players: table.players, ...table.ruleFields() }, right: 0, tried: 0 };
    attempt((signal) => {
      round = chosen;
      setWaiting(status, "Dealing…");
      return replacePuzzle(signal);
    }, event.submitter);
  });
}

/** A round goes on where it was left, unless its puzzle has been deleted since. */
export function showDrills() {
  const offerDiscards = () => (form.querySelector("[value=discards]").hidden = !Object.values(table.rules.bids).some((bid) => bid.draw));
  table.showIn(form, { onChange: offerDiscards });
  offerDiscards();
  if (!round?.puzzle) return attempt(stop);
  byId("drill").hidden = true;
  emptyStock();
  attempt(async (signal) => {
    const isGone = await ask(`puzzles/${round.puzzle.id}`, { signal }).then(() => false, (error) => error.status === 404 || Promise.reject(error));
    if (isGone) return stop(signal);
    fillStock();
    draw();
  });
}
