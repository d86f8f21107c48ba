import { setUpAdvise, showAdvise } from "./screens/advise.js";
import { ask } from "./state/api.js";
import { byId, showError } from "./draw/dom.js";
import { setUpDrills, showDrills } from "./screens/drills.js";
import { setUpPractise, showPractise } from "./screens/practise.js";
import { showProgress } from "./screens/progress.js";
import { setUpReview, showReview } from "./screens/review.js";
import { setUpTable } from "./state/table.js";

const PAGES = { advise: showAdvise, practise: showPractise, drills: showDrills, progress: showProgress, review: showReview };

function showPage() {
  const page = Object.hasOwn(PAGES, location.hash.slice(1)) ? location.hash.slice(1) : "advise";
  for (const link of document.querySelectorAll("nav a")) {
    const isShown = link.hash === `#${page}`;
    byId(`${link.hash.slice(1)}-page`).hidden = !isShown;
    link.ariaCurrent = isShown ? "page" : null;
    if (isShown) document.title = `Nap: ${link.textContent}`;
  }
  scrollTo(0, 0);
  PAGES[page]();
}

// The key has earned this browser its cookie, and mustn't be bookmarked or shared with a question.
const address = new URL(location);
if (address.searchParams.has("key")) {
  address.searchParams.delete("key");
  history.replaceState(null, "", address);
}

for (const opener of document.querySelectorAll(".how-to-play")) opener.addEventListener("click", () => byId("how-to-play").showModal());

try {
  const menu = await ask("menu");
  await setUpTable(menu);
  for (const setUp of [setUpAdvise, setUpPractise, setUpDrills, setUpReview]) setUp(menu);
  addEventListener("hashchange", showPage);
  showPage();
} catch (error) {
  showError(byId("page-error"), error, () => location.reload());
}
