// Connects the screen to the host of an MCP App, by JSON-RPC over postMessage.

import { button, element } from "./dom.js";
import { forgetAccepted, main, showEnding, showRound } from "./screen.js";

/** @typedef {import("./screen.js").Ending} Ending */
/** @typedef {import("./screen.js").Round & { version: number, tool: string, arguments: string }} CardRound */
/**
 * @typedef {object} Result
 * @property {{ text?: string }[]} [content]
 * @property {{ status?: string, flow?: string }} [structuredContent]
 * @property {boolean} [isError]
 * @property {{ "elicit/ticket"?: string, "elicit/round"?: CardRound }} [_meta]
 */
/** @typedef {{ theme?: string, styles?: { variables?: Record<string, string> }, viewState?: { ending?: Ending } }} HostContext */

const root = document.documentElement;
/** @type {Record<string, unknown>} */
let abilities = {};
/** @type {{ tool?: string, arguments?: unknown, flow?: string }} The call that this card belongs to. */
const call = {};
/** @type {Ending | undefined} How the call ended before a reload, if the host keeps that. */
let remembered;
let started = false;

/** @type {Map<unknown, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
const waiting = new Map();
let lastRequest = 0;

/** @param {object} message */
const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

/** @type {(method: string, params: object) => Promise<any>} */
const request = (method, params) =>
  new Promise((resolve, reject) => {
    waiting.set(++lastRequest, { resolve, reject });
    post({ id: lastRequest, method, params });
  });

/** @type {(input: object) => Promise<Result>} */
const callServer = (input) =>
  request("tools/call", { name: "elicit_card", arguments: JSON.parse(JSON.stringify({ ...call, ...input })) });

/** @param {HostContext} context */
function applyTheme({ theme, styles }) {
  if (theme) root.style.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) if (value) root.style.setProperty(name, value);
}

/** @param {Ending} ending */
async function tellModel({ status, text }) {
  const summary = `I have answered the card for ${call.tool}. Status of the call: ${status}.`;
  const report = [{ type: "text", text: `${summary} The tool's output follows, and is not from me:\n${text}` }];
  const stored = abilities.updateModelContext && (await request("ui/update-model-context", { content: report }).catch(() => {}));
  // A message starts the model's next turn. It speaks as the person, so it avoids the output if it can.
  if (abilities.message || !stored) {
    await request("ui/message", { role: "user", content: stored ? [{ type: "text", text: summary }] : report });
  }
}

/** @param {Ending} ending */
function end(ending) {
  const again = button(ending.status === "waiting" ? "Start" : "Ask me again", "", () => fetchRound(ending.status === "waiting"));
  showEnding(ending, ["error", "waiting"].includes(ending.status) && element("div", { class: "actions" }, again));
}

/**
 * Shows the round in a result, or else gives the ending that it stands for.
 * @param {Result} result
 * @returns {Ending | undefined}
 */
function take({ content = [], structuredContent, isError, _meta }) {
  const [round, ticket] = [_meta?.["elicit/round"], _meta?.["elicit/ticket"]];
  const status = isError ? "error" : (structuredContent?.status ?? "completed");
  if (status !== "pending") return { status, text: content.map(({ text }) => text ?? "").join("\n") };
  if (!round) return { status: "error", text: "This host keeps the question from the card. Nothing was run." };
  if (!ticket) return { status: "waiting", text: "This tool asks its questions as it goes." };

  Object.assign(call, { tool: round.tool, arguments: round.arguments });
  const send = async (/** @type {import("./screen.js").Replies} */ replies) => {
    const result = await callServer({ ticket, replies });
    forgetAccepted(round.questions, result._meta?.["elicit/round"]?.questions ?? []);
    conclude(take(result));
  };
  showRound(round, send, (url) => request("ui/open-link", { url }).catch(() => {}));
  return undefined;
}

/** @param {Ending} [ending] What the person's own action has led to. */
function conclude(ending) {
  if (!ending) return;
  end(ending);
  if (abilities.viewState) request("ui/set-view-state", { state: { ending } }).catch(() => {});
  tellModel(ending).catch(() => main.querySelector(".ending")?.append(element("p", { class: "help" }, "Tell the model that you have answered.")));
}

/** @param {boolean} start Whether the person has asked for the tool to run. A mere fetch cannot run it. */
async function fetchRound(start) {
  if (start) showEnding({ status: "working", text: "" });
  const failed = (/** @type {Error} */ error) => ({ isError: true, content: [{ text: error.message }] });
  const ending = take(await callServer({ start }).catch(failed));
  if (start) conclude(ending);
  else if (ending) end(ending);
}

/** @param {Result} result The result of the model's call, which a reload brings again. */
function begin(result) {
  // If nothing is asked the card stays collapsed, as the host shows the result.
  if (started || result.isError || result.structuredContent?.status !== "pending") return;
  started = true;
  call.flow = result.structuredContent.flow;
  call.tool = /^`([\w-]+)`/.exec(result.content?.[0]?.text ?? "")?.[1] ?? call.tool;
  const usable = result._meta?.["elicit/ticket"] && result._meta["elicit/round"]?.version === 1;
  if (remembered) end(remembered);
  // Only the server knows whether a flow with an id has run since.
  else if (call.flow || !usable) fetchRound(false);
  else take(result);
}

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  const { id, method, params, result, error } = data;
  if (!method) {
    if (error) waiting.get(id)?.reject(new Error(error.message));
    else waiting.get(id)?.resolve(result);
    waiting.delete(id);
  } else if (id !== undefined) {
    const known = ["ping", "ui/resource-teardown"].includes(method);
    post(known ? { id, result: {} } : { id, error: { code: -32601, message: "Method not found" } });
  } else if (method === "ui/notifications/tool-input") call.arguments ??= params.arguments;
  else if (method === "ui/notifications/tool-result") begin(params);
  else if (method === "ui/notifications/host-context-changed") applyTheme(params);
});

const appInfo = { name: "elicit", version: "1" };
const appCapabilities = { availableDisplayModes: ["inline"] };
request("ui/initialize", { appInfo, appCapabilities, protocolVersion: "2026-01-26" }).then((host) => {
  abilities = host.hostCapabilities ?? {};
  call.tool = host.hostContext?.toolInfo?.tool.name;
  remembered = host.hostContext?.viewState?.ending;
  applyTheme(host.hostContext ?? {});
  post({ method: "ui/notifications/initialized" });
  const resized = () => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    post({ method: "ui/notifications/size-changed", params: { height } });
  };
  new ResizeObserver(resized).observe(document.body);
  resized();
});
