import { setUpAdvise } from "./advise.js";
import { ask } from "./api.js";
import { byId } from "./dom.js";
import { setUpReview } from "./review.js";
import { resumePractise, setUpPractise } from "./practise.js";

function showPage() {
  const page = byId(`${location.hash.slice(1)}-page`) ? location.hash.slice(1) : "advise";
  for (const link of document.querySelectorAll("nav a")) {
    const isShown = link.hash === `#${page}`;
    byId(`${link.hash.slice(1)}-page`).hidden = !isShown;
    link.ariaCurrent = isShown ? "page" : null;
    if (isShown) document.title = `Nap: ${link.textContent}`;
  }
  if (page === "practise") resumePractise();
}

try {
  const menu = await ask("menu");
  setUpAdvise(menu);
  setUpPractise(menu);
  setUpReview(menu);
  addEventListener("hashchange", showPage);
  showPage();
} catch (error) {
  byId("page-error").textContent = error.message;
}
