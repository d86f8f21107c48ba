// The Drills page: your own mistakes again, and fresh positions. The next is fetched while you think.

import { ask, withProgress } from "./api.js";
import { button, byId, make, setWaiting, showError } from "./dom.js";
import { choiceButtons, makeFelt } from "./felt.js";
import { setUpTableFields } from "./table-fields.js";
import { plural } from "./words.js";

const KEY = "nap-drill";
const TITLES = { mistakes: "Your mistakes", calls: "Calls", leads: "Opening leads", defence: "Defence" };
const AHEAD = 2;
const form = byId("new-drill");
const felt = makeFelt(byId("drill"), "drill-");
/** The `kind`, the `table`, the score, the `puzzle` on show, and how it was `marked`. */
let round = JSON.parse(sessionStorage.getItem(KEY));
let ready = [];
let isBusy = false;

async function attempt(work) {
  if (isBusy) return;
  isBusy = true;
  showError(byId("drills-error"), null);
  try {
    await work().catch((error) => ([404, 409].includes(error.status) ? next() : Promise.reject(error)));
  } catch (error) {
    ready = [];
    showError(byId("drills-error"), error, () => attempt(work));
  }
  isBusy = false;
  setWaiting(byId("drills-status"), "");
}

function stock() {
  while (round.kind !== "mistakes" && ready.length < AHEAD) {
    ready.push(ask("drills", { method: "POST", body: { ...round.table, kind: round.kind } }));
    ready.at(-1).catch(() => {}); // it is reported when its turn comes
  }
}

async function next() {
  stock();
  const coming = round.kind === "mistakes" ? ask("puzzles").then((due) => due.puzzle) : ready.shift();
  const puzzle = await withProgress(coming, form.hidden ? felt.prompt : byId("drills-status"));
  if (!puzzle) return stop();
  Object.assign(round, { puzzle, marked: null });
  stock();
  draw();
}

const answer = (move) => attempt(async () => {
  const { id, turn } = round.puzzle;
  round.marked = await ask(`puzzles/${id}/answer`, { method: "POST", body: { move, turn } });
  round.tried += 1;
  round.right += round.marked.right;
  draw();
});

function draw() {
  const { kind, puzzle, marked, right, tried } = round;
  sessionStorage.setItem(KEY, JSON.stringify(round));
  form.hidden = true;
  byId("drill").hidden = false;
  felt.title.textContent = TITLES[kind] + (tried ? `: ${right} of ${tried}` : "");
  felt.draw(marked ? { ...puzzle, legal: [], phase: "bidding" } : puzzle, puzzle.events.length, answer);
  const end = button("Stop", () => attempt(stop), "quiet");
  if (!marked) return felt.offer(...choiceButtons(puzzle, answer), end);
  const back = marked.days ? ` It comes back ${marked.days < 1 ? "soon" : `in ${plural(Math.round(marked.days), "day")}`}.` : "";
  felt.prompt.replaceChildren(make("b", {}, marked.right ? "Right. " : "Not this time. "), marked.reason + back);
  felt.offer(button("Next", () => attempt(next), "primary"), end);
}

async function stop() {
  [round, ready] = [null, []];
  sessionStorage.removeItem(KEY);
  byId("drill").hidden = true;
  form.hidden = false;
  const { due, later } = await ask("puzzles");
  const waiting = later ? ` ${later} will come back later.` : "";
  byId("due").textContent = due + later === 0 ? "Costly decisions from practice or a reviewed log come back here, in other suits."
    : `${due ? `${plural(due, "position")} to try again` : "None is due now"}.${waiting}`;
  form.querySelector("[value=mistakes]").disabled = !due;
}

export function setUpDrills(menu) {
  setUpTableFields(form, menu, String);
  byId("drill").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const chosen = { kind: event.submitter.value, table: Object.fromEntries(new FormData(form)), right: 0, tried: 0 };
    attempt(() => {
      [round, ready] = [chosen, []];
      setWaiting(byId("drills-status"), "Dealing…");
      return next();
    });
  });
}

export function resumeDrills() {
  if (!round?.puzzle) return attempt(stop);
  stock();
  draw();
}
