// A person at a host without forms, who answers in the browser tab that the server opens.

import { chromium } from "playwright-core";

import { launcher } from "../view/launcher.mjs";

/** @import { Session, Setup } from "./host.mjs" */

/**
 * Starts a host whose server opens its pages in Chromium.
 * @param {(setup: Setup) => Promise<Session>} open
 * @param {Setup} setup
 * @returns {Promise<Session>}
 */
export async function withPages(open, setup) {
  const opener = launcher();
  process.env.PATH = `${opener.directory}:${process.env.PATH}`;
  const host = await open(setup);
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
  const tab = await browser.newPage();
  /** @type {Promise<void> | undefined} */
  let calling;
  let isOpen = false;
  return {
    ...host,
    // A host that shows nothing while the call waits gives no sign until it has ended.
    async call(tool, args) {
      [calling, isOpen] = [host.call(tool, args), false];
    },
    async answer({ inView }) {
      if (!isOpen) await tab.goto(await opener.next());
      isOpen = true;
      await inView?.(tab);
    },
    async result() {
      await calling;
      if (isOpen) await tab.getByRole("heading", { name: "Done" }).waitFor();
      return host.result();
    },
    async close() {
      await browser.close();
      await host.close();
    },
  };
}
