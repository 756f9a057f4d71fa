// Starts a call whose questions reach Chromium: on a page, or in a card under the official AppBridge.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { AppBridge, RESOURCE_MIME_TYPE, getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";
import { chromium } from "playwright-core";

import { freePorts, start } from "../interop/processes.mjs";
import { launcher } from "./launcher.mjs";
import { sandboxIn } from "./sandbox.mjs";

/** @import { CallToolResult, Transport } from "@modelcontextprotocol/client" */
/** @import { Frame, Page } from "playwright-core" */

/**
 * @typedef {object} Shown
 * @property {Page} tab
 * @property {import("./person.mjs").View} view
 * @property {() => Frame} frame The view's own frame.
 * @property {Client} client
 * @property {() => Promise<string>} outcome Waits for what the model is told in the end.
 * @property {() => Promise<void>} reload
 * @property {(args?: Record<string, unknown>) => Promise<void>} callAgain Has the model call the tool once more, which must ask.
 * @property {(isDown: boolean) => Promise<void>} disconnect Has the view's requests fail, or go through again.
 * @property {() => Promise<void>} close
 * @property {Host} [host] For a card.
 *
 * @typedef {object} Host
 * @property {string[]} heard Each message that the card has sent in the person's name.
 * @property {string[]} replies The text of each result that a card's call has had.
 * @property {(after?: Promise<unknown>) => void} timeOut Has the card's next call go through, and be reported as timed out.
 * @property {() => Promise<void>} restart Starts the server anew.
 * @property {string[]} opened Each address that the host has opened.
 * @property {() => string} state What the host keeps for the view, as JSON.
 *
 * @typedef {object} Options
 * @property {number} [width]
 * @property {"light" | "dark"} [theme]
 * @property {boolean} [stripsMeta] Whether the host drops `_meta` from the first result.
 * @property {boolean} [stripsAll] Whether it drops `structuredContent` too.
 * @property {boolean} [lacksContext] Whether the host has no `updateModelContext`.
 * @property {boolean} [opensLinks] Whether the host opens a link for a card.
 * @property {boolean} [relaysApart] Whether a card's calls take a connection of their own, which declares nothing.
 * @property {string[]} [flags] For the server on stdio.
 * @property {boolean} [keepsState] Whether the host keeps a view's state over a reload.
 * @property {"auto" | "legacy"} [http] Connects over HTTP, in the newest protocol or an older one.
 * @property {AbortSignal} [signal] Cancels the call.
 *
 * @typedef {(server: string, name: string, args: Record<string, unknown>, options?: Options) => Promise<Shown>} Carrier
 */

export const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
export const opener = launcher();

/** By then a question of a server with the flag `hurried` has expired. */
export const HURRIED_MS = 6100;

/** The policy that MCP Apps prescribes for a view which declares none. */
const POLICY = "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; connect-src 'none'";

/**
 * @param {string} server
 * @param {ConstructorParameters<typeof Client>[1]} options
 * @param {Options} [how]
 */
async function connect(server, options = {}, { http, flags = [] } = {}) {
  const client = new Client({ name: "view", version: "0" }, { ...options, versionNegotiation: { mode: http ?? "legacy" } });
  const command = path.join(process.env.BINARIES ?? "", server);
  if (http) {
    const [port] = await freePorts(1);
    const running = await start(command, ["http", `127.0.0.1:${port}`], port);
    await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`)));
    client.onclose = () => void running.stop("SIGKILL");
    return client;
  }
  const env = { PATH: `${opener.directory}:${process.env.PATH}` };
  await client.connect(new StdioClientTransport({ command, args: ["stdio", ...flags], env }));
  return client;
}

/** @param {Options} options */
async function newTab({ width = 760, theme = "light" }) {
  const tab = await browser.newPage({ viewport: { width, height: 300 }, colorScheme: theme, locale: "en-US", timezoneId: "Europe/Oslo" });
  tab.on("pageerror", (error) => assert.fail(error));
  tab.on("dialog", () => assert.fail("a user's text has run as a script"));
  return tab;
}

/** @param {{ content?: { type: string, text?: string }[] }} result */
const textOf = ({ content = [] }) => content.map(({ text }) => text).join("\n");

/** @type {Carrier} */
export async function page(server, name, args, options = {}) {
  const client = await connect(server, {}, options);
  const tab = await newTab(options);
  /** @type {Promise<string>} */
  let result;
  async function call(given = args) {
    result = client.callTool({ name, arguments: given }, { signal: options.signal, timeout: 120_000 }).then(textOf, String);
    await tab.goto(await opener.next());
  }
  await call();
  return {
    tab,
    view: tab,
    frame: () => tab.mainFrame(),
    client,
    outcome: () => result,
    reload: async () => void (await tab.reload()),
    callAgain: call,
    async disconnect(isDown) {
      await tab.context().setOffline(isDown);
      // Going offline leaves the request alone that is waiting already.
      if (isDown) await tab.evaluate(() => stop());
    },
    close: async () => void (await Promise.all([tab.close(), client.close()])),
  };
}

/** @type {Carrier} */
export async function card(server, name, args, options = {}) {
  const capabilities = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [RESOURCE_MIME_TYPE] } } };
  let client = await connect(server, { capabilities }, options);
  const tool = (await client.listTools()).tools.find((tool) => tool.name === name);
  const [resource] = (await client.readResource({ uri: (tool && getToolUiResourceUri(tool)) ?? "" })).contents;
  assert.ok("text" in resource && resource.mimeType === RESOURCE_MIME_TYPE);
  assert.ok(Buffer.byteLength(resource.text) < 60_000);
  const html = resource.text.replace("<title>", `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><title>`);
  /** @type {CallToolResult} */
  let result;
  let isDisconnected = false;

  const tab = await newTab(options);
  const sandbox = await sandboxIn(tab);

  /** @type {PromiseWithResolvers<string>} */
  let told = Promise.withResolvers();
  /** @type {Record<string, unknown> | null} */
  let viewState = null;
  /** @type {Promise<unknown> | null | undefined} When the next call times out, or null for as soon as it has ended. */
  let timeOut;
  /** @type {Host} */
  const controls = {
    heard: [],
    replies: [],
    opened: [],
    state: () => JSON.stringify(viewState),
    timeOut: (after) => void (timeOut = after ?? null),
    async restart() {
      await client.close();
      client = await connect(server, { capabilities }, options);
    },
  };
  /**
   * @param {Parameters<Client["callTool"]>[0]} params
   * @param {Transport} transport To the loading that has made the call.
   */
  async function relay({ _meta, ...params }, transport) {
    if (isDisconnected) throw new Error("Not connected");
    // The server would answer so on a connection that has not declared cards.
    if (options.relaysApart && !params.arguments?.ticket) throw new Error("There is no tool named `elicit_card`");
    const late = timeOut;
    timeOut = undefined;
    const reply = client.callTool(params, {
      onprogress(progress) {
        transport.send({ jsonrpc: "2.0", method: "notifications/progress", params: { ...progress, progressToken: _meta?.progressToken } });
      },
    });
    if (late !== undefined) {
      await (late ?? reply);
      throw new Error("Request timed out");
    }
    controls.replies.push(textOf(await reply));
    return /** @type {CallToolResult} */ (await reply);
  }

  async function mount() {
    const transport = sandbox.transportFor(html);
    const abilities = { serverTools: {}, message: { text: {} }, ...(!options.lacksContext && { updateModelContext: { text: {} } }) };
    const kept = options.keepsState ? { viewState: { maxBytes: 65_536 } } : {};
    const hostContext = { theme: options.theme ?? "light", viewState };
    const host = new AppBridge(null, { name: "view", version: "0" }, { ...abilities, ...kept }, { hostContext });
    let context = "";
    host.onupdatemodelcontext = async (update) => ((context = textOf(update)), {});
    host.oncalltool = (params) => relay(params, transport);
    host.onmessage = async (message) => {
      controls.heard.push(textOf(message));
      told.resolve(context);
      return {};
    };
    if (options.keepsState) host.onsetviewstate = async ({ state }) => ((viewState = state), {});
    if (options.opensLinks) host.onopenlink = async ({ url }) => (controls.opened.push(url), {});
    host.onsizechange = ({ height }) => {
      tab.locator("iframe").evaluate((frame, height) => (frame.style.height = `${height}px`), height).catch(() => {});
    };
    /** @type {PromiseWithResolvers<unknown>} */
    const ready = Promise.withResolvers();
    host.oninitialized = ready.resolve;
    await host.connect(transport);
    await ready.promise;
    await host.sendToolInput({ arguments: args });
    await host.sendToolResult(result);
  }
  async function call(given = args) {
    args = given;
    result = /** @type {CallToolResult} */ (await client.callTool({ name, arguments: args }));
    if (options.stripsMeta || options.stripsAll) delete result._meta;
    if (options.stripsAll) delete result.structuredContent;
    told = Promise.withResolvers();
    viewState = null;
    await mount();
  }
  await call();
  const silence = () => setTimeout(60_000, null, { ref: false }).then(() => assert.fail("the card told the model nothing"));
  return {
    tab,
    view: tab.frameLocator("iframe"),
    frame: () => tab.frames()[1],
    get client() {
      return client;
    },
    host: controls,
    outcome: () => Promise.race([told.promise, silence()]),
    reload: mount,
    callAgain: call,
    disconnect: async (isDown) => void (isDisconnected = isDown),
    close: async () => void (await Promise.all([sandbox.close(), client.close()])),
  };
}

/**
 * Makes a test of `play` for each carrier.
 * @param {string} title
 * @param {Parameters<Carrier>} call
 * @param {Record<string, Carrier>} carriers
 * @param {(shown: Shown) => Promise<void>} play
 */
export function scenario(title, call, carriers, play) {
  for (const [name, carrier] of Object.entries(carriers)) {
    test(`${name}: ${title}`, { timeout: 120_000 }, async (context) => {
      const shown = await carrier(...call);
      context.after(shown.close);
      await play(shown);
    });
  }
}
