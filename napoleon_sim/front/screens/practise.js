// The Practise page. The server keeps the match, and the browser keeps only its name.

import { drawCallAdvice, drawCardAdvice, drawCoaching, drawDiscardAdvice } from "../draw/answers.js";
import { ask, oneAtATime } from "../state/api.js";
import { button, byId, kept, make, setWaiting, showError, waitingOn, writingTo } from "../draw/dom.js";
import { isSettled, makeFelt, moveButtons } from "../draw/felt.js";
import { NAMES, told } from "../state/story.js";
import { table } from "../state/table.js";
import { plural } from "../state/words.js";

const KEY = "nap-match";
const PAUSES = { deal: 1300, move: 650, trick: 1200 };
const form = byId("new-match");
const status = byId("practise-status");
const felt = makeFelt(byId("table"));
const nextStep = oneAtATime();
const nextConsultation = oneAtATime();
let state = null;

function pause(kind) {
  const isHurried = matchMedia("(prefers-reduced-motion: reduce)").matches;
  return new Promise((resume) => setTimeout(resume, isHurried ? 0 : PAUSES[kind]));
}

/** Do one step of the match, in place of any that is under way, and show its error if it has one. */
async function attempt(work) {
  const signal = nextStep();
  byId("match").dataset.busy = "yes";
  showError(byId("practise-error"), null);
  try {
    // A move that is refused as stale was made in another tab, or its answer was lost: catch up.
    await work(signal).catch((error) => (error.status === 409 ? catchUp(state.id, signal) : Promise.reject(error)));
  } catch (error) {
    if (signal.aborted) return;
    showError(byId("practise-error"), error, () => attempt(work));
    if (error.status === 404) forgetMatch();
    else if (state) offerTurn();
  }
  if (signal.aborted) return;
  byId("match").dataset.busy = "no";
  setWaiting(status, "");
}

async function catchUp(id, signal) {
  if (!state) setWaiting(status, "Finding your match…");
  await show(await ask(`matches/${id}`, { signal, onProgress: writingTo(status) }), Infinity, signal);
}

export function forgetMatch() {
  state = null;
  nextConsultation();
  kept.set(KEY, null);
  byId("match").hidden = true;
  form.hidden = false;
}

/** Show a new state, going through its events one by one from the number `from`. */
async function show(next, from, signal) {
  state = next;
  nextConsultation();
  kept.set(KEY, state.id);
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
    if (shown === from) felt.bringIntoView();
    const endsTrick = state.events[shown - 1]?.taken_by !== undefined;
    await pause(!shown ? "deal" : endsTrick ? "trick" : "move");
    if (signal.aborted) return;
  }
  byId("story").replaceChildren(...state.events.map((event) => make("li", {}, told(state, event))));
  offerTurn();
  felt.bringIntoView();
}

function offerTurn() {
  felt.draw(state, state.events.length, move);
  if (!isSettled(state)) return felt.offer(...moveButtons(state, move), button("Hint", (event) => hint(event.currentTarget), "quiet"));
  const toCoach = button("Coach", showCoach, "quiet");
  felt.offer(state.phase === "over" ? button("Play again", leave, "primary") : button("Next deal", (event) => move("next", event.currentTarget), "primary"), toCoach);
  consult("coach", toCoach, "Going over the deal…", (coaching) => {
    const slips = coaching.decisions.filter((row) => row.grade).length;
    toCoach.textContent = `Coach: ${slips ? plural(slips, "slip") : "no slips"}`;
    return drawCoaching(coaching, state.phase === "over");
  });
}

const showCoach = () => byId("coach").scrollIntoView();

/** Its answer goes on the table, where it is in view, and its reasons in the panel. */
function hint(control) {
  felt.prompt.textContent = "Working out a hint…";
  consult("hint", control, "Working out a hint…", (advice) => {
    const nameOf = (seat) => NAMES[(state.dealer + Number(seat)) % state.players];
    felt.prompt.replaceChildren(make("b", {}, `Hint: ${advice.headline}`), " ", button("Why?", showCoach, "link"));
    return { bidding: drawCallAdvice, discarding: drawDiscardAdvice, playing: drawCardAdvice }[state.phase](advice, nameOf);
  });
}

function move(choice, control) {
  const { id, turn, events } = state;
  felt.hold();
  attempt(async (signal) => {
    const next = await waitingOn(control, ask(`matches/${id}/moves`, { method: "POST", body: { move: choice, turn }, signal }));
    await show(next, choice === "next" ? 0 : events.length + 1, signal);
  });
}

/** Ask the coach without holding up play. A move calls the question off. */
async function consult(route, control, waiting, draw) {
  const signal = nextConsultation();
  const progress = make("p", { class: "status" });
  setWaiting(progress, waiting);
  byId("coach").replaceChildren(progress);
  try {
    const answer = await waitingOn(control, ask(`matches/${state.id}/${route}`, { signal, onProgress: writingTo(progress) }));
    byId("coach").replaceChildren(...draw(answer));
  } catch (error) {
    if (signal.aborted) return;
    const place = make("p", { class: "error" });
    showError(place, error, () => consult(route, control, waiting, draw));
    byId("coach").replaceChildren(place);
    if (route === "hint") felt.prompt.textContent = error.message;
  }
}

function leave({ currentTarget: control }) {
  if (state.phase !== "over" && !confirm("Give up this match?")) return;
  attempt(async (signal) => {
    await waitingOn(control, ask(`matches/${state.id}`, { method: "DELETE", signal }));
    forgetMatch();
    scrollTo(0, 0);
    form.elements.players.focus();
  });
}

export function setUpPractise(menu) {
  byId("practise-notice").textContent = menu.notice;
  byId("leave").addEventListener("click", leave);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const body = { ...table.fields(), rounds: form.elements.rounds.value, chips: form.elements.chips.value };
    attempt(async (signal) => {
      setWaiting(status, "Shuffling…");
      await show(await ask("matches", { method: "POST", body, signal, onProgress: writingTo(status) }), 0, signal);
    });
  });
}

export function showPractise() {
  table.showIn(form, { nameOf: (at) => NAMES[at + 1] });
  const id = kept.get(KEY);
  if (id) attempt((signal) => catchUp(id, signal));
  else forgetMatch();
}
