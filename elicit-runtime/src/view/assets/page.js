// Connects the screen to the server that opened this tab.

import { element } from "./dom.js";
import { forgetAccepted, showEnding, showRound } from "./screen.js";

/** @typedef {{ serial: number, round?: import("./screen.js").Round, ending?: import("./screen.js").Ending }} State */

/** @type {(path: string, body: unknown) => Promise<Response>} */
const post = (path, body) => fetch(path, { method: "POST", body: JSON.stringify(body) });

async function follow() {
  /** @type {import("./screen.js").Question[]} */
  let answered = [];
  let seen = 0;
  for (;;) {
    // The server holds this request until there is something new.
    const response = await post("state", seen);
    if (!response.ok) throw new Error(await response.text());
    /** @type {State} */
    const { serial, round, ending } = await response.json();
    if (ending) return showEnding(ending, element("p", { class: "help" }, "You can close this tab."));
    if (round && serial !== seen) {
      forgetAccepted(answered, round.questions);
      answered = [];
      showRound(round, async (replies) => {
        answered = round.questions;
        const response = await post("answer", { serial, replies });
        // A conflict means that the question was withdrawn, and the next state says why.
        if (!response.ok && response.status !== 409) throw new Error(await response.text());
      });
    } else if (!round && !seen) {
      showEnding({ status: "working", text: "" });
    }
    seen = serial;
  }
}

document.body.className = "page";
follow().catch(() => showEnding({ status: "error", text: "The server has closed this page. Your chat says how the call ended." }));
