import { setUpAdvise } from "./advise.js";
import { ask } from "./api.js";
import { byId, showError } from "./dom.js";
import { resumeDrills, setUpDrills } from "./drills.js";
import { resumePractise, setUpPractise } from "./practise.js";
import { showProgress } from "./progress.js";
import { setUpReview } from "./review.js";

const ON_SHOWING = { practise: resumePractise, drills: resumeDrills, progress: showProgress };

function showPage() {
  const page = byId(`${location.hash.slice(1)}-page`) ? location.hash.slice(1) : "advise";
  for (const link of document.querySelectorAll("nav a")) {
    const isShown = link.hash === `#${page}`;
    byId(`${link.hash.slice(1)}-page`).hidden = !isShown;
    link.ariaCurrent = isShown ? "page" : null;
    if (isShown) document.title = `Nap: ${link.textContent}`;
  }
  scrollTo(0, 0);
  ON_SHOWING[page]?.();
}

// The key has earned this browser its cookie, and mustn't be bookmarked or shared with a question.
const address = new URL(location);
address.searchParams.delete("key");
if (new URLSearchParams(location.search).has("key")) history.replaceState(null, "", address);

try {
  const menu = await ask("menu");
  for (const setUp of [setUpAdvise, setUpPractise, setUpDrills, setUpReview]) setUp(menu);
  addEventListener("hashchange", showPage);
  showPage();
} catch (error) {
  showError(byId("page-error"), error, () => location.reload());
}
