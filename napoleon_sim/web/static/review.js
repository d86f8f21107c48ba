// The Review page: a log in, and what its decisions cost out.

import { drawReview } from "./answers.js";
import { ask, whileSolving } from "./api.js";
import { byId, setWaiting } from "./dom.js";
import { setUpTableFields } from "./table-fields.js";

const form = byId("log");
const { log, file } = form.elements;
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
    byId("reviewed").replaceChildren(...drawReview(await whileSolving(ask(`review?${rules}`, { method: "POST", body, signal }), status)));
  } catch (error) {
    if (signal.aborted) return;
    byId("review-error").textContent = error.message;
  }
  setWaiting(status, "");
  byId("review-panel").scrollIntoView({ block: "nearest" });
}

export function setUpReview(menu) {
  setUpTableFields(form, menu, String);
  log.addEventListener("input", () => (file.value = ""));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    review();
  });
}
