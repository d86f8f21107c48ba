// The Practise screen. The server keeps the match, and the browser keeps only its name.

import { drawCallAdvice, drawCardAdvice, drawCoaching, drawDiscardAdvice } from "../draw/answers.js";
import { button, byId, find, make, setWaiting, showError, waitingOn, writingTo } from "../draw/dom.js";
import { Felt, moveButtons } from "../draw/felt.js";
import { drawLesson } from "../draw/lesson.js";
import { showTableIn } from "../draw/table-controls.js";
import { ask, failure, oneAtATime } from "../state/api.js";
import { guide, stageInWords } from "../state/guide.js";
import { isSettled, sceneOf } from "../state/scene.js";
import { kept } from "../state/storage.js";
import { dealing, NAMES, outcome, told, YOU, yourTurn } from "../state/story.js";
import { table } from "../state/table.js";
import { plural } from "../state/words.js";

const KEY = "nap-match";
const PACE_KEY = "nap-pace";
/** In milliseconds, at the usual pace. They are time to read, so Reduce Motion leaves them. */
const PAUSES = { deal: 1300, move: 650, trick: 1200 };
const form = byId("new-match");
const status = byId("practise-status");
const pace = find("#pace", HTMLSelectElement);
const starter = find("button.primary", HTMLButtonElement, form);
const felt = new Felt(byId("table"));
const nextStep = oneAtATime();
const nextConsultation = oneAtATime();
/** @type {Match | null} The match on show. */
let current = null;
let isDealWanted = false;

/** @param {keyof PAUSES} kind */
const pause = (kind) => new Promise((resume) => setTimeout(resume, PAUSES[kind] * Number(pace.value)));

/**
 * Do one step of the match, in place of any that is under way, and show its error if it has one.
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
async function attempt(work) {
  const signal = nextStep();
  byId("match").dataset.busy = "yes";
  showError(byId("practise-error"), null);
  try {
    // A move that is refused as stale was made in another tab, or its answer was lost: catch up.
    await work(signal).catch((error) =>
      error.status === 409 && current ? catchUp(current.id, signal) : Promise.reject(error),
    );
  } catch (error) {
    if (signal.aborted) return;
    showError(byId("practise-error"), failure(error), () => attempt(work));
    if (failure(error).status === 404) forgetMatch();
    else if (current) offerTurn(current);
  }
  if (signal.aborted) return;
  byId("match").dataset.busy = "no";
  setWaiting(status, "");
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
async function catchUp(id, signal) {
  if (!current) setWaiting(status, "Finding your match…");
  await show(await ask(`matches/${id}`, { signal, onProgress: writingTo(status) }), Number.POSITIVE_INFINITY, signal);
}

export function forgetMatch() {
  current = null;
  nextConsultation();
  kept.set(KEY, null);
  byId("match").hidden = true;
  form.hidden = false;
}

/**
 * Show a match, going through its deal's events one by one from the number `from`.
 * @param {Match} match
 * @param {number} from
 * @param {AbortSignal} signal
 */
async function show(match, from, signal) {
  current = match;
  nextConsultation();
  kept.set(KEY, match.id);
  form.hidden = true;
  byId("match").hidden = false;
  byId("practise-notice").textContent = match.notice;
  byId("download").setAttribute("href", `api/matches/${match.id}/log`);
  byId("download").hidden = match.round === 1 && !isSettled(match);
  felt.title.textContent = `Round ${match.round} of ${match.rounds}`;
  felt.setting.textContent = match.replayed ? "Played again, so this won’t count in Progress." : "";
  felt.moves.replaceChildren();
  byId("coach").replaceChildren(
    make("h2", {}, "The coach"),
    make("p", {}, "Ask for a hint, or play on and hear the verdict after the deal."),
  );
  for (let shown = from; shown <= match.events.length; shown++) {
    const last = shown ? match.events[shown - 1] : null;
    felt.draw(sceneOf(match, shown), last ? told(match, last) : dealing(match), last ? "playing" : "dealing");
    if (shown === from) felt.bringIntoView();
    await pause(!last ? "deal" : last.taken_by === undefined ? "move" : "trick");
    if (signal.aborted) return;
  }
  byId("story").replaceChildren(...match.events.map((event) => make("li", {}, told(match, event))));
  offerTurn(match);
  felt.bringIntoView();
}

/** @param {Match} match */
function offerTurn(match) {
  if (isSettled(match)) return offerCoach(match);
  const yours = match.events.findLastIndex((event) => event.who === YOU);
  const toHint = button("Hint", (control) => hint(match, control), "quiet");
  felt.draw(sceneOf(match), yourTurn(match));
  felt.askForCards(match, (choice, control) => move(match, choice, control));
  felt.offer(
    ...moveButtons(match, (choice, control) => move(match, choice, control)),
    toHint,
    ...(yours < 0 ? [] : [button("Take back", (control) => goBack(match, yours, control), "quiet")]),
  );
  if (guide.isOn) hint(match, toHint);
}

/**
 * Show how the deal ended, and offer to go over it once the coach has.
 * @param {Match} match
 */
function offerCoach(match) {
  const onward =
    match.phase === "over"
      ? button("Play again", leave, "primary")
      : button("Next deal", (control) => move(match, "next", control), "primary");
  const toCoach = button("Coach", showCoach, "quiet");
  const showResult = (coach = toCoach) => {
    felt.draw(sceneOf(match, match.events.length, "result"), outcome(match));
    felt.offer(onward, coach);
  };
  showResult();
  if (guide.isOn) closeGuide(match);
  consult(match, "coach", toCoach, (/** @type {Coaching} */ coaching) => {
    const slips = coaching.decisions.filter((row) => row.grade);
    const teach = (/** @type {number} */ step) =>
      drawLesson(felt, match, coaching.decisions, step, {
        replay: (from, control) => goBack(match, from, control),
        close: () => showResult(ready),
      });
    const ready = button(
      `Coach: ${slips.length ? plural(slips.length, "slip") : "no slips"}`,
      () => teach(slips[0]?.step ?? 0),
      "quiet",
    );
    const hadFocus = toCoach === document.activeElement;
    toCoach.replaceWith(ready);
    if (hadFocus) ready.focus({ preventScroll: true });
    return drawCoaching(coaching, match.phase === "over", teach);
  });
}

/**
 * Every deal teaches the count, but the guide stays until you have defended too.
 * @param {Match} match
 */
function closeGuide(match) {
  if (match.declarer === YOU || !match.events.some((event) => event.who === YOU && event.card)) {
    felt.lesson.textContent = "The guide goes on until the end of a deal that you defend.";
    return;
  }
  setGuide(false);
  const again = button(
    "Guide me again",
    () => {
      setGuide(true);
      felt.lesson.textContent = "The next deal will be guided too.";
    },
    "link",
  );
  felt.lesson.append(
    make("span", {}, "You have judged a hand, and defended. Now try on your own: Hint is always there."),
    again,
  );
}

const guideBoxes = () => [...document.querySelectorAll("input")].filter((box) => box.matches(".guide"));

/** @param {boolean} isOn */
function setGuide(isOn) {
  guide.isOn = isOn;
  for (const box of guideBoxes()) box.checked = isOn;
}

/** Open this screen with the guide on, and deal if no match is under way. */
export function beginGuidedDeal() {
  setGuide(true);
  isDealWanted = true;
  location.hash = "practise";
}

const showCoach = () => byId("coach").scrollIntoView();

/**
 * Its answer goes on the table, where it is in view, and its reasons in the panel.
 * @param {Match} match
 * @param {HTMLElement} control
 */
function hint(match, control) {
  const stage = guide.isOn ? [make("span", {}, stageInWords(match))] : [];
  felt.prompt.textContent = "Working out a hint…";
  felt.lesson.replaceChildren(...stage);
  consult(match, "hint", control, (advice, signal) => {
    const nameOf = (/** @type {number} */ seat) => NAMES[(match.dealer + seat) % match.players];
    felt.prompt.replaceChildren(make("b", {}, `Hint: ${advice.headline}`), " ", button("Why?", showCoach, "link"));
    felt.mark([advice.best]);
    teachHint(match, advice.best, signal);
    if (match.phase === "bidding") return drawCallAdvice(advice, nameOf);
    return match.phase === "discarding" ? drawDiscardAdvice(advice, nameOf) : drawCardAdvice(advice, nameOf);
  });
}

/**
 * Add to a hint what the crib or the maxims say. A table's first takes seconds, so the hint doesn't wait for it.
 * @param {Match} match
 * @param {string} hinted
 * @param {AbortSignal} signal
 */
async function teachHint(match, hinted, signal) {
  const place = make("span", { class: "by-rule" }, "Looking up this table’s crib and maxims…");
  felt.lesson.append(place);
  try {
    /** @type {Lesson} */
    const { lines } = await ask(`matches/${match.id}/lesson?${new URLSearchParams({ hinted })}`, { signal });
    place.textContent = lines.join(" ");
    place.scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (!signal.aborted) place.textContent = failure(error).message;
  }
}

/**
 * Send a change to the match, and show what follows from the event numbered `from`.
 * @param {Match} match
 * @param {string} route
 * @param {object} change
 * @param {number} from
 * @param {HTMLElement} control
 */
function send({ id, turn }, route, change, from, control) {
  felt.hold();
  nextConsultation();
  attempt(async (signal) => {
    const next = await waitingOn(
      control,
      ask(`matches/${id}/${route}`, { method: "POST", body: { ...change, turn }, signal }),
    );
    await show(next, from, signal);
  });
}

/** @type {(match: Match, choice: string, control: HTMLElement) => void} */
const move = (match, choice, control) =>
  send(match, "moves", { move: choice }, choice === "next" ? 0 : match.events.length + 1, control);

/** @type {(match: Match, step: number, control: HTMLElement) => void} */
const goBack = (match, step, control) => send(match, "back", { step }, Number.POSITIVE_INFINITY, control);

/**
 * Ask the coach without holding up play. A move calls the question off.
 * @param {Match} match
 * @param {"hint" | "coach"} route
 * @param {HTMLElement} control
 * @param {(answer: any, signal: AbortSignal) => Node[]} draw
 */
async function consult(match, route, control, draw) {
  const signal = nextConsultation();
  const progress = make("p", { class: "status" });
  setWaiting(progress, route === "hint" ? "Working out a hint…" : "Going over the deal…");
  byId("coach").replaceChildren(progress);
  try {
    const answer = await waitingOn(
      control,
      ask(`matches/${match.id}/${route}`, { signal, onProgress: writingTo(progress) }),
    );
    byId("coach").replaceChildren(...draw(answer, signal));
  } catch (error) {
    if (signal.aborted) return;
    const place = make("p", { class: "error" });
    showError(place, failure(error), () => consult(match, route, control, draw));
    byId("coach").replaceChildren(place);
    if (route === "hint") felt.prompt.textContent = failure(error).message;
  }
}

/** @param {HTMLElement} control */
function leave(control) {
  const match = current;
  if (!match || (match.phase !== "over" && !confirm("Give up this match?"))) return;
  attempt(async (signal) => {
    await waitingOn(control, ask(`matches/${match.id}`, { method: "DELETE", signal }));
    forgetMatch();
    scrollTo(0, 0);
    find("[name=players]", HTMLElement).focus();
  });
}

/** @param {AbortSignal} signal */
async function start(signal) {
  const [rounds, chips] = ["rounds", "chips"].map((name) => find(`[name=${name}]`, HTMLInputElement, form).value);
  setWaiting(status, "Shuffling…");
  starter.disabled = true; // or a second press would deal a second match
  const asking = ask("matches", {
    method: "POST",
    body: { ...table.fields(), rounds, chips },
    signal,
    onProgress: writingTo(status),
  });
  await show(await asking.finally(() => starter.removeAttribute("disabled")), 0, signal);
}

/** @type {import("../main.js").Screen} */
export const practise = {
  setUp() {
    byId("practise-notice").textContent = table.menu.notice;
    byId("leave").addEventListener("click", () => leave(byId("leave")));
    pace.value = kept.get(PACE_KEY) ?? pace.value;
    pace.addEventListener("change", () => kept.set(PACE_KEY, pace.value));
    setGuide(guide.isOn);
    for (const box of guideBoxes())
      box.addEventListener("change", () => {
        setGuide(box.checked);
        if (current && !isSettled(current) && byId("match").dataset.busy === "no") offerTurn(current);
      });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      attempt(start);
    });
  },
  show() {
    showTableIn(form, { nameOf: (at) => NAMES[at + 1] });
    const id = kept.get(KEY);
    if (id) attempt((signal) => catchUp(id, signal));
    else forgetMatch();
    if (!id && isDealWanted) attempt(start);
    isDealWanted = false;
  },
};
