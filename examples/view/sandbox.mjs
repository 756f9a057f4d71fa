// Loads a card in a sandboxed frame, and relays messages between it and a bridge that runs in Node.
//
// A reload replaces the frame and leaves the tab alone, so a message can be on its way at any moment.
// Each loading has an id. It gets only its own messages, since two loadings use the same request ids.

/** @import { JSONRPCMessage, Transport } from "@modelcontextprotocol/client" */
/** @import { Page } from "playwright-core" */

/**
 * Runs in the tab.
 * @param {{ id: string, html: string }} loading
 */
function replaceFrame({ id, html }) {
  const frame = Object.assign(document.createElement("iframe"), { id, srcdoc: html });
  frame.sandbox.add("allow-scripts");
  frame.style.cssText = "display: block; width: 100%; border: 0";
  window.onmessage = ({ source, data }) => {
    if (source === frame.contentWindow) Reflect.get(window, "toBridge")(id, data);
  };
  document.documentElement.style.colorScheme = "light dark";
  document.body.replaceChildren(frame);
}

/**
 * Runs in the tab.
 * @param {{ id: string, message: unknown }} delivery
 */
function postToFrame({ id, message }) {
  const frame = document.querySelector("iframe");
  if (frame?.id === id) frame.contentWindow?.postMessage(message, "*");
}

/** @param {Page} tab */
export async function sandboxIn(tab) {
  /** @type {Map<string, Transport>} */
  const transports = new Map();
  let isClosed = false;

  /** @type {(id: string, message: JSONRPCMessage) => void} */
  const toBridge = (id, message) => transports.get(id)?.onmessage?.(message);
  await tab.exposeFunction("toBridge", toBridge);

  return {
    /**
     * A transport to a new loading of the card. Starting it ends the loading before it.
     * @param {string} html
     */
    transportFor(html) {
      const id = `loading-${transports.size}`;
      /** @type {Transport} */
      const transport = {
        start: () => tab.evaluate(replaceFrame, { id, html }),
        close: async () => {},
        async send(message) {
          try {
            await tab.evaluate(postToFrame, { id, message });
          } catch (error) {
            if (!isClosed) throw error;
          }
        },
      };
      transports.set(id, transport);
      return transport;
    },

    /** Closes the tab. Messages that are still on their way are dropped. */
    close() {
      isClosed = true;
      return tab.close();
    },
  };
}
