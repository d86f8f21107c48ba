// The Review page: a log in, and what its decisions cost out.

import { drawReview } from "./answers.js";
import { ask, withProgress } from "./api.js";
import { button, byId, make, setWaiting, showError } from "./dom.js";
import { setUpTableFields } from "./table-fields.js";
import { plural } from "./words.js";

const form = byId("log");
const { log, file } = form.elements;
const KEY = "nap-review";
let pending;

async function review() {
  pending?.abort();
  const { signal } = (pending = new AbortController());
  const status = byId("review-status");
  const rules = new URLSearchParams(["rules", "settle", "pack", "joker"].map((name) => [name, form.elements[name].value]));
  byId("review-error").textContent = "";
  byId("reviewed").replaceChildren();
  setWaiting(status, "Going over every decision…");
  try {
    // A file goes as it is, so that the server reads its encoding.
    const body = file.files[0] ?? new Blob([log.value]);
    const answer = await withProgress(ask(`review?${rules}`, { method: "POST", body, signal }), status);
    sessionStorage.setItem(KEY, JSON.stringify({ text: log.value, answer: file.files[0] ? null : answer, rules: `${rules}` }));
    draw(answer, body, rules);
  } catch (error) {
    if (signal.aborted) return;
    showError(byId("review-error"), error, review);
  }
  setWaiting(status, "");
  byId("review-panel").scrollIntoView({ block: "nearest" });
}

function draw(answer, body, rules) {
  const kept = make("p", { class: "status", role: "status" });
  async function keep({ name, seat }) {
    setWaiting(kept, "Making puzzles…");
    const whose = new URLSearchParams(name ? { name } : { seat });
    const made = await ask(`puzzles?${rules}&${whose}`, { method: "POST", body }).catch((error) => error);
    setWaiting(kept, "");
    if (made instanceof Error) return showError(kept, made, () => keep({ name, seat }));
    kept.append(`${plural(made.puzzles, "puzzle")} added to `, make("a", { href: "#drills" }, "Drills"), ".");
  }
  const erred = answer.seats.filter((own) => answer.decisions.some((row) => row.grade && (own.name ? row.name === own.name : !row.name && row.seat === own.seat)));
  const offers = erred.map((own) => button(`Practise as ${own.name ?? `seat ${own.seat}`}`, () => keep(own)));
  byId("reviewed").replaceChildren(...drawReview(answer), make("p", { class: "actions start" }, offers), kept);
}

export function setUpReview(menu) {
  const last = JSON.parse(sessionStorage.getItem(KEY)) ?? { text: "" };
  setUpTableFields(form, menu, String, new URLSearchParams(last.rules));
  log.value = last.text;
  if (last.answer) {
    setWaiting(byId("review-status"), "");
    draw(last.answer, new Blob([last.text]), last.rules);
  }
  log.addEventListener("input", () => (file.value = ""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    review();
  });
}
