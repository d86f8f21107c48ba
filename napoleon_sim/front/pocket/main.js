// Draws the pocket page.

import { button, byId, ignoreDoubleClicks, make } from "../draw/dom.js";
import { makePack } from "../draw/pack.js";
import { JOKER, signed } from "../state/words.js";
import { answerTo, shown, unpack } from "./look-up.js";
import { DEALT, PEEPED, Turn } from "./turn.js";

/** @type {PocketData} */
const data = JSON.parse(byId("data").textContent ?? "");
const joker = data.pack.includes(JOKER);
const tables = await unpack(data);
const turn = new Turn(data);
const pack = makePack(byId("pack"), pick);

/** @param {Parameters<Turn["change"]>[0]} changes */
function change(changes) {
  turn.change(changes);
  draw();
}

/** @param {Card} card */
function pick(card) {
  if (turn.tap(card)) draw();
  else byId("full").textContent = "Your hand is full. Tap a card to put it back.";
}

function drawAnswer() {
  const { verdict, options = [] } = answerTo(tables, turn);
  byId("verdict").textContent = verdict;
  byId("chips").replaceChildren(
    ...options.map(({ name, chips, isBest }) =>
      make("li", { class: isBest && "best" }, `${name} `, make("b", {}, signed(chips, 1))),
    ),
  );
}

function drawCalls() {
  const { calls, isLastToSpeak } = turn;
  const hadFocus = byId("calls").contains(document.activeElement);
  const heard = calls.length
    ? `Calls so far: ${calls.map((call) => data.calls[call]).join(", ")}.`
    : "You speak first.";
  const last = data.dealerSitsOut ? "You speak last." : "You deal.";
  const buttons = turn.legalCalls.map((call) =>
    make("button", { disabled: isLastToSpeak, onclick: () => change({ calls: [...calls, call] }) }, data.calls[call]),
  );
  byId("heard").textContent = `${heard} ${isLastToSpeak ? last : `Or did seat ${calls.length + 1} call?`}`;
  byId("calls").setAttribute("aria-label", `Seat ${calls.length + 1} called`);
  byId("calls").replaceChildren(...buttons);
  byId("undo").toggleAttribute("disabled", !calls.length);
  if (hadFocus) (isLastToSpeak ? byId("undo") : buttons[0]).focus();
}

function drawStages() {
  const focused = [...byId("stages").children].findIndex((each) => each.matches(":focus"));
  const buttons = turn.stages.map((stage) => {
    const each = button(stage === PEEPED ? "I peeped" : `Drew for ${data.calls[stage]}`, () =>
      change({ stage: stage === turn.stage ? DEALT : stage }),
    );
    each.setAttribute("aria-pressed", `${stage === turn.stage}`);
    return each;
  });
  byId("stages").replaceChildren(...buttons);
  buttons[focused]?.focus();
}

function draw() {
  byId("held").textContent = `Your cards: ${turn.hand.map(shown).join(" ")}`;
  byId("full").textContent = "";
  pack.draw({ pack: data.pack.length - Number(joker), joker }, turn.hand);
  drawCalls();
  drawStages();
  drawAnswer();
}

for (const id of ["auction", "stages"]) ignoreDoubleClicks(byId(id));
byId("undo").addEventListener("click", () => {
  change({ calls: turn.calls.slice(0, -1) });
  if (!turn.calls.length) byId("calls").querySelector("button")?.focus();
});
byId("clear").addEventListener("click", () => change({ hand: [], calls: [] }));
for (const part of document.querySelectorAll("[hidden]")) part.removeAttribute("hidden");
document.body.classList.add("running");
draw();
