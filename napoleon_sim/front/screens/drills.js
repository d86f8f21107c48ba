// The Drills screen: your own mistakes again, and fresh positions. The next is fetched while you think.

import { button, byId, find, make, setWaiting, showError, waitingOn, writingTo } from "../draw/dom.js";
import { Felt, moveButtons } from "../draw/felt.js";
import { showTableIn } from "../draw/table-controls.js";
import { ask, failure, oneAtATime } from "../state/api.js";
import { sceneOf } from "../state/scene.js";
import { keptForThisTab } from "../state/storage.js";
import { yourTurn } from "../state/story.js";
import { table } from "../state/table.js";
import { plural } from "../state/words.js";

/**
 * A round of puzzles: how many were `right` of those `tried`, the `puzzle` on show, and how its answer was `marked`.
 * A drill for a habit has its `cure`.
 * @typedef {{ kind: string, cure?: string, table: object, right: number, tried: number, puzzle?: Puzzle, marked?: (Marked & { move: string }) | null }} Round
 */

const KEY = "nap-drill-3"; // a tab may still hold a puzzle in an earlier form
/** @type {Record<string, string>} */
const TITLES = {
  mistakes: "Your mistakes",
  calls: "Calls",
  discards: "Discards",
  leads: "Opening leads",
  defence: "Defence",
};
const FETCHED_AHEAD = 2;
const MILLISECONDS_BETWEEN_COUNTS = 1500;
const form = byId("new-drill");
const status = byId("drills-status");
const felt = new Felt(byId("drill"), "drill-");
const nextStep = oneAtATime();
const nextStock = oneAtATime();
/** @type {Round | null} */
let current = JSON.parse(keptForThisTab.get(KEY) ?? "null");
/** @type {Round | null} The round that another screen has asked for. */
let wanted = null;
/** @type {{ puzzles: Promise<Puzzle>[], signal?: AbortSignal }} */
let stock = { puzzles: [] };

/** @param {string} kind */
const starter = (kind) => find(`[value=${kind}]`, HTMLButtonElement, form);

/**
 * Do one step, in place of any that is under way, so that the latest tap always counts.
 * @param {(signal: AbortSignal) => Promise<void>} work
 * @param {HTMLElement | null} [control]
 */
async function attempt(work, control) {
  const signal = nextStep();
  showError(byId("drills-error"), null);
  try {
    await waitingOn(
      control,
      work(signal).catch((error) =>
        [404, 409].includes(error.status) && current ? replacePuzzle(current, signal) : Promise.reject(error),
      ),
    );
  } catch (error) {
    if (signal.aborted) return;
    emptyStock();
    showError(byId("drills-error"), failure(error), () => attempt(work));
    if (current?.puzzle) draw(current, current.puzzle);
  }
  if (!signal.aborted) setWaiting(status, "");
}

function emptyStock() {
  stock = { puzzles: [], signal: nextStock() };
}

/** @param {Round} round */
function fillStock(round) {
  const onProgress = (/** @type {string} */ text) => status.classList.contains("waiting") && writingTo(status)(text);
  while (round.kind !== "mistakes" && stock.puzzles.length < FETCHED_AHEAD) {
    stock.puzzles.push(
      ask("drills", { method: "POST", body: { ...round.table, kind: round.kind }, signal: stock.signal, onProgress }),
    );
    stock.puzzles.at(-1)?.catch(() => {}); // it is reported when its turn comes
  }
}

/**
 * @param {Round} round
 * @param {AbortSignal} signal
 */
async function next(round, signal) {
  fillStock(round);
  const puzzle = await (round.kind === "mistakes"
    ? ask("puzzles", { signal }).then((due) => due.puzzle)
    : stock.puzzles.shift());
  signal.throwIfAborted();
  if (!puzzle) return stop(signal);
  Object.assign(round, { puzzle, marked: null });
  fillStock(round);
  draw(round, puzzle);
}

/**
 * The puzzle was deleted or answered elsewhere, and so may be those fetched ahead.
 * @param {Round} round
 * @param {AbortSignal} signal
 */
function replacePuzzle(round, signal) {
  emptyStock();
  return next(round, signal);
}

/**
 * @param {Round} round
 * @param {Puzzle} puzzle
 * @param {string} move
 * @param {HTMLElement} control
 */
function answer(round, puzzle, move, control) {
  felt.hold();
  attempt(async (signal) => {
    /** @type {Marked} */
    const marked = await ask(`puzzles/${puzzle.id}/answer`, {
      method: "POST",
      body: { move, turn: puzzle.turn },
      signal,
    });
    round.marked = { ...marked, move };
    round.tried += 1;
    round.right += Number(marked.right);
    draw(round, puzzle);
  }, control);
}

/**
 * @param {Round} round
 * @param {Puzzle} puzzle
 */
function draw(round, puzzle) {
  const { kind, marked, right, tried } = round;
  /** @type {import("../draw/felt.js").Choose} */
  const choose = (move, control) => answer(round, puzzle, move, control);
  const choices = moveButtons(puzzle, choose);
  const end = button("Stop", () => attempt(stop), "quiet way-out");
  keptForThisTab.set(KEY, JSON.stringify(round));
  form.hidden = true;
  byId("drill").hidden = false;
  felt.title.textContent = (TITLES[kind] ?? "Your habit") + (tried ? `: ${right} right, ${tried - right} wrong` : "");
  felt.setting.textContent = `${table.inWords(puzzle.table, puzzle.players)} Opponents: ${puzzle.opponents ?? "not recorded"}.`;
  felt.drawEarlierTricks(puzzle);
  felt.draw(sceneOf(puzzle), yourTurn(puzzle));
  felt.lesson.textContent = round.cure ?? "";
  if (!marked) {
    felt.askForCards(puzzle, choose);
    felt.offer(...choices, end);
    return felt.bringIntoView();
  }
  const onward = button(
    "Next",
    (control) => {
      felt.hold();
      attempt((signal) => next(round, signal), control);
    },
    "primary",
  );
  const back = marked.days
    ? ` It comes back ${marked.days < 1 ? "soon" : `in ${plural(Math.round(marked.days), "day")}`}.`
    : "";
  felt.prompt.replaceChildren(
    make(
      "span",
      { class: "marking" },
      make("b", {}, marked.right ? "Right. " : "Not this time. "),
      marked.reason + back,
    ),
  );
  for (const choice of choices) choice.disabled = true;
  felt.offer(...choices, onward, end);
  felt.mark(marked.answers, marked.move);
  for (const each of [felt.moves, felt.prompt]) each.scrollIntoView({ block: "nearest" });
}

/** @param {AbortSignal} signal */
async function stop(signal) {
  current = null;
  emptyStock();
  keptForThisTab.set(KEY, null);
  byId("drill").hidden = true;
  form.hidden = false;
  /** @type {Due} */
  const { due, later, waiting } = await ask("puzzles", { signal });
  const counts = `${due ? `${plural(due, "position")} to try again` : "None is due now"}.${later ? ` ${later} will come back later.` : ""}`;
  byId("due").textContent =
    (due + later ? counts : "Costly decisions from practice or a reviewed log come back here, in other suits.") +
    (waiting ? ` The coach is still going over ${plural(waiting, "deal")}.` : "");
  starter("mistakes").disabled = !due;
  if (waiting) setTimeout(() => !signal.aborted && form.offsetParent && attempt(stop), MILLISECONDS_BETWEEN_COUNTS);
}

/** @param {string} kind */
const roundOf = (kind) => ({ kind, table: { players: table.players, ...table.ruleFields() }, right: 0, tried: 0 });

/**
 * @param {Round} round
 * @param {HTMLElement | null} [control]
 */
function begin(round, control) {
  return attempt((signal) => {
    current = round;
    byId("drill").hidden = true;
    form.hidden = false;
    setWaiting(status, "Dealing…");
    return replacePuzzle(round, signal);
  }, control);
}

/**
 * Open this screen on positions in which a habit's mistake is tempting.
 * @param {Cure} habit
 */
export function drillHabit({ drill, cure }) {
  wanted = { ...roundOf(drill), cure };
  location.hash = "drills";
}

function setUp() {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    begin(roundOf(event.submitter?.getAttribute("value") ?? "calls"), event.submitter);
  });
}

function offerDiscards() {
  starter("discards").hidden = !Object.values(table.rules.bids).some((bid) => bid.draw);
}

/** A round goes on where it was left, unless its puzzle has been deleted since. */
function show() {
  const round = current;
  const puzzle = round?.puzzle;
  showTableIn(form, { onChange: offerDiscards });
  offerDiscards();
  const asked = wanted;
  wanted = null;
  if (asked) return begin(asked);
  if (!puzzle) return attempt(stop);
  byId("drill").hidden = true;
  emptyStock();
  return attempt(async (signal) => {
    const isGone = await ask(`puzzles/${puzzle.id}`, { signal }).then(
      () => false,
      (error) => error.status === 404 || Promise.reject(error),
    );
    if (isGone) return stop(signal);
    fillStock(round);
    draw(round, puzzle);
  });
}

/** @type {import("../main.js").Screen} */
export const drills = { setUp, show };
