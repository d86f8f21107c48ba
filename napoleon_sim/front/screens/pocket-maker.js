// Making a pocket page for your table.

import { ask, oneAtATime } from "../state/api.js";
import { byId, make, setWaiting, showError, writingTo } from "../draw/dom.js";
import { table } from "../state/table.js";

const status = byId("pocket-status");
const latest = oneAtATime();
let madeFor;

const tableNow = () => `${new URLSearchParams({ players: table.players, ...table.ruleFields() })}`;

async function makePocketPage() {
  const signal = latest();
  madeFor = tableNow();
  byId("pocket").disabled = true;
  setWaiting(status, "Working out every hand…");
  const outcome = await ask(`pocket?${madeFor}`, { signal, onProgress: writingTo(status) }).catch((error) => error);
  if (signal.aborted) return;
  setWaiting(status, "");
  byId("pocket").disabled = false;
  if (outcome instanceof Error) return showError(status, outcome, makePocketPage);
  status.append(make("a", { href: URL.createObjectURL(outcome), download: "nap.html" }, "Download the pocket page"));
}

/** A page that was made, or is being made, for another table is no use. */
export function dropStalePocketPage() {
  if (!madeFor || madeFor === tableNow()) return;
  latest();
  madeFor = null;
  byId("pocket").disabled = false;
  setWaiting(status, "");
  status.textContent = "The table has changed, so make its page again.";
}

byId("pocket").addEventListener("click", makePocketPage);
