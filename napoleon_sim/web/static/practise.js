// The Practise page. The server keeps the match, and the browser keeps only its name.

import { drawCallAdvice, drawCardAdvice, drawCoaching } from "./answers.js";
import { ask, withProgress } from "./api.js";
import { button, byId, make, setWaiting, showError } from "./dom.js";
import { NAMES, choiceButtons, isSettled, makeFelt, told } from "./felt.js";
import { setUpTableFields } from "./table-fields.js";

const KEY = "nap-match";
const PAUSES = { deal: 1300, move: 650, trick: 1200 };
const form = byId("new-match");
const felt = makeFelt(byId("table"));
let state = null;
let isBusy = false;

function pause(kind) {
  const isHurried = matchMedia("(prefers-reduced-motion: reduce)").matches;
  return new Promise((resume) => setTimeout(resume, isHurried ? 0 : PAUSES[kind]));
}

/** Run one request at a time, and show its error if it has one. */
async function attempt(work) {
  if (isBusy) return;
  isBusy = true;
  byId("match").dataset.busy = "yes";
  showError(byId("practise-error"), null);
  try {
    // A move that is refused as stale was made in another tab, or its answer was lost: catch up.
    await work().catch((error) => (error.status === 409 ? catchUp(state.id) : Promise.reject(error)));
  } catch (error) {
    showError(byId("practise-error"), error, () => attempt(work));
    if (error.status === 404) forget();
  } finally {
    isBusy = false;
    byId("match").dataset.busy = "no";
    setWaiting(byId("practise-status"), "");
  }
}

const catchUp = async (id) => show(await withProgress(ask(`matches/${id}`), byId("practise-status")), Infinity);

function forget() {
  state = null;
  localStorage.removeItem(KEY);
  byId("match").hidden = true;
  form.hidden = false;
}

/** Show a new state, going through its events one by one from the number `from`. */
async function show(next, from) {
  state = next;
  localStorage.setItem(KEY, state.id);
  form.hidden = true;
  byId("match").hidden = false;
  byId("practise-notice").textContent = state.notice;
  byId("download").href = `api/matches/${state.id}/log`;
  byId("download").hidden = state.round === 1 && !isSettled(state);
  felt.title.textContent = `Round ${state.round} of ${state.rounds}`;
  felt.moves.replaceChildren();
  byId("coach").replaceChildren(make("h2", {}, "The coach"), make("p", {}, "Ask for a hint, or play on and hear the verdict after the deal."));
  for (let shown = from; shown <= state.events.length; shown++) {
    felt.draw(state, shown);
    const endsTrick = state.events[shown - 1]?.taken_by !== undefined;
    await pause(!shown ? "deal" : endsTrick ? "trick" : "move");
  }
  felt.draw(state, state.events.length, move);
  byId("story").replaceChildren(...state.events.map((event) => make("li", {}, told(event))));
  felt.offer(...moveButtons());
  if (isSettled(state)) consult("coach", "Going over the deal…", (answer) => drawCoaching(answer, state.phase === "over"));
}

function moveButtons() {
  if (state.phase === "settled") return [button("Next deal", () => move("next"), "primary")];
  if (state.phase === "over") return [button("Play again", leave, "primary")];
  return [...choiceButtons(state, move), button("Hint", hint, "quiet")];
}

/** Its answer goes on the table, where it is in view, and its reasons in the panel. */
function hint() {
  felt.prompt.textContent = "Thinking…";
  consult("hint", "Thinking…", (advice) => {
    const nameOf = (seat) => NAMES[(state.dealer + Number(seat)) % state.players];
    const parts = (state.phase === "bidding" ? drawCallAdvice : drawCardAdvice)(advice, nameOf);
    felt.prompt.replaceChildren(make("b", {}, `Hint: ${advice.headline}`), " ", button("Why?", () => byId("coach").scrollIntoView(), "link"));
    return parts;
  });
}

function move(choice) {
  const { id, turn, events } = state;
  attempt(async () => {
    const next = await ask(`matches/${id}/moves`, { method: "POST", body: { move: choice, turn } });
    await show(next, choice === "next" ? 0 : events.length + 1);
  });
}

/** Ask the coach without holding up play. An answer that comes too late is dropped. */
async function consult(route, waiting, draw) {
  const asked = state;
  const status = make("p", { class: "status" });
  setWaiting(status, waiting);
  byId("coach").replaceChildren(status);
  try {
    const answer = await withProgress(ask(`matches/${asked.id}/${route}`), status);
    if (state === asked) byId("coach").replaceChildren(...draw(answer));
  } catch (error) {
    if (state !== asked) return;
    const place = make("p", { class: "error" });
    showError(place, error, () => consult(route, waiting, draw));
    byId("coach").replaceChildren(place);
    if (route === "hint") felt.prompt.textContent = error.message;
  }
}

function leave() {
  if (state.phase !== "over" && !confirm("Give up this match?")) return;
  attempt(async () => {
    await ask(`matches/${state.id}`, { method: "DELETE" });
    forget();
    form.elements.players.focus();
  });
}

export function setUpPractise(menu) {
  const chosen = setUpTableFields(form, menu, (at) => NAMES[at + 1]);
  byId("practise-notice").textContent = menu.notice;
  byId("leave").addEventListener("click", leave);
  // The second press of a double click would land on whatever has taken the first one's place.
  byId("table").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(async () => {
      setWaiting(byId("practise-status"), "Shuffling…");
      const body = { ...Object.fromEntries(new FormData(form)), opponents: chosen.opponents() };
      await show(await withProgress(ask("matches", { method: "POST", body }), byId("practise-status")), 0);
    });
  });
}

export function resumePractise() {
  const id = localStorage.getItem(KEY);
  if (id) attempt(() => catchUp(id));
  else forget();
}

export const forgetMatch = forget;
