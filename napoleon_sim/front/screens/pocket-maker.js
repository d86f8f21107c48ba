// Making a pocket page for your table.

import { byId, find, make, setWaiting, showError, writingTo } from "../draw/dom.js";
import { ask, oneAtATime } from "../state/api.js";
import { table } from "../state/table.js";

const status = byId("pocket-status");
const maker = find("#pocket", HTMLButtonElement);
const latest = oneAtATime();
let madeFor = "";

const tableNow = () => `${new URLSearchParams({ players: `${table.players}`, ...table.ruleFields() })}`;

async function makePocketPage() {
  const signal = latest();
  madeFor = tableNow();
  maker.disabled = true;
  setWaiting(status, "Working out every hand…");
  const outcome = await ask(`pocket?${madeFor}`, { signal, onProgress: writingTo(status) }).catch((error) => error);
  if (signal.aborted) return;
  setWaiting(status, "");
  maker.disabled = false;
  if (outcome instanceof Error) return showError(status, outcome, makePocketPage);
  status.append(make("a", { href: URL.createObjectURL(outcome), download: "nap.html" }, "Download the pocket page"));
}

/** A page that was made, or is being made, for another table is no use. */
export function dropStalePocketPage() {
  if (!madeFor || madeFor === tableNow()) return;
  latest();
  madeFor = "";
  maker.disabled = false;
  setWaiting(status, "");
  status.textContent = "The table has changed, so make its page again.";
}

maker.addEventListener("click", makePocketPage);
