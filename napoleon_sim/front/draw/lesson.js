// The coach's way through a finished deal, a move at a time.

import { sceneOf } from "../state/scene.js";
import { told, YOU } from "../state/story.js";
import { callName } from "../state/words.js";
import { button, make } from "./dom.js";

/** @typedef {{ replay: (step: number, control: HTMLElement) => void, close: () => void }} WaysOut */

/**
 * A call has no card to mark, so it and the better one are laid out.
 * @param {Decision} decision
 */
const drawCalls = ({ chosen, best }) =>
  make(
    "span",
    { class: "calls", "aria-hidden": "true" },
    make("span", { "data-mark": "wrong" }, callName(chosen)),
    make("span", { "data-mark": "right" }, callName(best)),
  );

/**
 * Draw the deal as it stood before the move numbered `step`. If that was yours, mark it and any better one.
 * @param {import("./felt.js").Felt} felt
 * @param {Match} match
 * @param {Decision[]} decisions
 * @param {number} step
 * @param {WaysOut} ways
 * @param {string} [pressed] The id of the button that is to keep the focus.
 */
export function drawLesson(felt, match, decisions, step, ways, pressed = "step-on") {
  const next = match.events.at(step);
  const decision = decisions.find((row) => row.step === step && row.deals);
  /** @type {(id: string, label: string, arrow: string, to: number) => HTMLElement} */
  const stepper = (id, label, arrow, to) => {
    const onclick = () => drawLesson(felt, match, decisions, to, ways, id);
    return make(
      "button",
      {
        id,
        type: "button",
        class: "quiet repeats",
        "aria-label": label,
        disabled: to < 0 || to > match.events.length,
        onclick,
      },
      arrow,
    );
  };
  const replay = button("Play from here", (control) => ways.replay(step, control), "primary");
  replay.disabled = next?.who !== YOU;
  felt.draw(sceneOf(match, step, "lesson"), next ? `Next: ${told(match, next)}` : "The deal is over.");
  felt.offer(
    stepper("step-back", "Previous move", "‹", step - 1),
    stepper("step-on", "Next move", "›", step + 1),
    replay,
    button("Done", ways.close, "quiet"),
  );
  if (decision) {
    if (decision.grade) felt.mark([decision.best], decision.chosen);
    else felt.mark([decision.chosen]);
    felt.lesson.append((next?.call || next?.peep) && decision.grade ? drawCalls(decision) : "", decision.verdict);
  }
  document.getElementById(pressed)?.focus({ preventScroll: true });
  felt.bringIntoView();
  felt.lesson.scrollIntoView({ block: "nearest" });
}
