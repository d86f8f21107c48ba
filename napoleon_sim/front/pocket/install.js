// Asks the browser to keep the site, and says how that went.

import { byId } from "../draw/dom.js";

const offline = byId("offline");

/** @param {ServiceWorker} worker */
function tell(worker) {
  if (worker.state === "activated")
    offline.textContent = "Ready to work with no network. Add it to your home screen from the browser's menu.";
  if (worker.state === "redundant") fail();
}

function fail() {
  if (!navigator.serviceWorker?.controller)
    offline.textContent = "The browser couldn't keep this page for use with no network. It needs an https address.";
}

async function install() {
  const kept = await navigator.serviceWorker.register("worker.js");
  const worker = kept.active ?? kept.waiting ?? kept.installing;
  if (!worker) return fail();
  worker.addEventListener("statechange", () => tell(worker));
  tell(worker);
}

install().catch(fail);
