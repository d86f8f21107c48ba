// Shows the screen that the address names.

import { byId, find, showError } from "./draw/dom.js";
import { setUpTable } from "./draw/table-controls.js";
import { advise } from "./screens/advise.js";
import { drills } from "./screens/drills.js";
import { learn } from "./screens/learn.js";
import { practise } from "./screens/practise.js";
import { progress } from "./screens/progress.js";
import { review } from "./screens/review.js";
import { ask, failure } from "./state/api.js";

/** @typedef {{ setUp: () => unknown, show: () => unknown }} Screen `setUp` is called once, and `show` at each visit. */

/**
 * The screen `name` has a link to `#name` in index.html, and a section `name-page`.
 * @type {Record<string, Screen>}
 */
const SCREENS = { learn, advise, practise, drills, progress, review };

function showScreen() {
  const wanted = Object.hasOwn(SCREENS, location.hash.slice(1)) ? location.hash.slice(1) : "advise";
  for (const name of Object.keys(SCREENS)) {
    const link = find(`nav [href="#${name}"]`, HTMLAnchorElement);
    byId(`${name}-page`).hidden = name !== wanted;
    link.ariaCurrent = name === wanted ? "page" : null;
    if (name === wanted) document.title = `Nap: ${link.textContent}`;
  }
  scrollTo(0, 0);
  SCREENS[wanted].show();
}

// The key has earned this browser its cookie, and mustn't be bookmarked or shared with a question.
const address = new URL(location.href);
if (address.searchParams.has("key")) {
  address.searchParams.delete("key");
  history.replaceState(null, "", address);
}

try {
  await setUpTable(await ask("menu"));
  for (const screen of Object.values(SCREENS)) screen.setUp();
  addEventListener("hashchange", showScreen);
  showScreen();
} catch (error) {
  showError(byId("page-error"), failure(error), () => location.reload());
}
