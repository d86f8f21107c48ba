// The Practise page. The server keeps the match, and the browser keeps only its name.

import { drawCallAdvice, drawCardAdvice, drawCoaching } from "./answers.js";
import { ask, whileSolving } from "./api.js";
import { byId, make, setWaiting } from "./dom.js";
import { NAMES, drawFelt, isSettled } from "./felt.js";
import { setUpTableFields } from "./table-fields.js";
import { JOKER, callName, cardText } from "./words.js";

const KEY = "nap-match";
const PAUSES = { deal: 1300, move: 650, trick: 1200 };
const form = byId("new-match");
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
  byId("practise-error").textContent = "";
  try {
    await work();
  } catch (error) {
    byId("practise-error").textContent = error.message;
    if (error.status === 404) forget();
  } finally {
    isBusy = false;
    byId("match").dataset.busy = "no";
    setWaiting(byId("practise-status"), "");
  }
}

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
  byId("download").href = `api/matches/${state.id}/log`;
  byId("download").hidden = state.round === 1 && !isSettled(state);
  byId("moves").replaceChildren();
  byId("coach").replaceChildren(make("h2", {}, "The coach"), make("p", {}, "Ask for a hint, or play on and hear the verdict after the deal."));
  for (let shown = from; shown <= state.events.length; shown++) {
    drawFelt(state, shown);
    const endsTrick = state.events[shown - 1]?.taken_by !== undefined;
    await pause(!shown ? "deal" : endsTrick ? "trick" : "move");
  }
  drawFelt(state, state.events.length, move);
  byId("moves").replaceChildren(...moveButtons());
  document.querySelector("#hand button:enabled, #moves button")?.focus({ preventScroll: true });
  if (isSettled(state)) consult("coach", "Going over the deal…", (answer) => drawCoaching(answer, state.phase === "over"));
}

function moveButtons() {
  const button = (text, onclick, look = false) => make("button", { type: "button", class: look, onclick }, text);
  const hint = (draw) => button("Hint", () => consult("hint", "Thinking…", draw), "quiet");
  const namings = state.legal.filter((card) => card.startsWith(`${JOKER}:`));
  return {
    bidding: () => [...state.legal.map((call) => button(callName(call), () => move(call))), hint(drawCallAdvice)],
    playing: () => [...namings.map((card) => button(`Lead ${cardText(card)}`, () => move(card))), hint((advice) => drawCardAdvice(advice, (seat) => NAMES[(state.dealer + Number(seat)) % state.chips.length]))],
    settled: () => [button("Next deal", () => move("next"), "primary")],
    over: () => [button("Play again", leave, "primary")],
  }[state.phase]();
}

function move(choice) {
  attempt(async () => {
    const from = choice === "next" ? 0 : state.events.length + 1;
    await show(await ask(`matches/${state.id}/moves`, { method: "POST", body: { move: choice } }), from);
  });
}

/** Ask the coach without holding up play. An answer that comes too late is dropped. */
async function consult(route, waiting, draw) {
  const asked = state;
  const status = make("p", { class: "status" });
  setWaiting(status, waiting);
  byId("coach").replaceChildren(status);
  const parts = await ask(`matches/${asked.id}/${route}`).then(draw, (error) => [make("p", { class: "error" }, error.message)]);
  if (state === asked) byId("coach").replaceChildren(...parts);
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
  byId("leave").addEventListener("click", leave);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(async () => {
      setWaiting(byId("practise-status"), "Shuffling…");
      const body = { ...Object.fromEntries(new FormData(form)), opponents: chosen.opponents() };
      await show(await whileSolving(ask("matches", { method: "POST", body }), byId("practise-status")), 0);
    });
  });
}

export function resumePractise() {
  const id = localStorage.getItem(KEY);
  if (id && !state) attempt(async () => show(await ask(`matches/${id}`), Infinity));
}
