// Connects the screen to the host of an MCP App, by JSON-RPC over postMessage.

import { button, element } from "./dom.js";
import { forgetAccepted, main, showEnding, showRound } from "./screen.js";

/** @typedef {import("./screen.js").Ending & { isFinal?: boolean }} CardEnding After a final one, nothing more can run. */
/** @typedef {import("./screen.js").Round & { version: number, tool: string, arguments: string }} CardRound */
/**
 * @typedef {object} Result
 * @property {{ text?: string }[]} [content]
 * @property {{ status?: string, flow?: string }} [structuredContent]
 * @property {boolean} [isError]
 * @property {{ "elicit/ticket"?: string, "elicit/round"?: CardRound, "elicit/ending"?: { note?: string } }} [_meta]
 */
/** @typedef {{ theme?: string, styles?: { variables?: Record<string, string> }, viewState?: { ending?: CardEnding } }} HostContext */

/** The start of a pending result's text, with the tool's name and the flow's id. */
const PENDING = /^`([\w-]+)` is waiting for the user[^(]*(?:\(card ([\w-]+)\))?/;
/** A fetch that ends within this shows no sign of work. */
const QUIET_MS = 500;
/** A fetch that fails after this long has met the host's time-out. */
const LONG_WAIT_MS = 5000;

const root = document.documentElement;
/** @type {Record<string, unknown>} */
let abilities = {};
/** @type {{ tool?: string, arguments?: unknown, flow?: string }} The call that this card belongs to. */
const call = {};
/** @type {CardEnding | undefined} How the call ended before a reload, if the host keeps that. */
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

/** @param {CardEnding} ending */
async function tellModel({ status, text }) {
  const summary = `I have answered the card for ${call.tool}. Status of the call: ${status}.`;
  const report = [{ type: "text", text: `${summary} The tool's output follows, and is not from me:\n${text}` }];
  const stored = abilities.updateModelContext && (await request("ui/update-model-context", { content: report }).catch(() => {}));
  // A message starts the model's next turn. It speaks as the person, so it never holds the tool's output.
  const message = stored ? summary : `${summary} The tool's output is in the card, which cannot pass it on in this host.`;
  if (abilities.message || !stored) await request("ui/message", { role: "user", content: [{ type: "text", text: message }] });
}

/** @param {CardEnding} ending */
function end(ending) {
  const isWaiting = ending.status === "waiting";
  const again = button(isWaiting ? "Start" : "Ask me again", "", () => fetchRound(isWaiting));
  showEnding(ending, !ending.isFinal && element("div", { class: "actions" }, again));
}

/**
 * Shows the round in a result, or else gives the ending that it stands for.
 * @param {Result} result
 * @returns {CardEnding | undefined}
 */
function take({ content = [], structuredContent, isError, _meta }) {
  const round = _meta?.["elicit/round"];
  const ticket = _meta?.["elicit/ticket"];
  const mark = _meta?.["elicit/ending"];
  const status = isError ? "error" : (structuredContent?.status ?? "completed");
  const text = content.map(({ text }) => text ?? "").join("\n");
  if (status !== "pending") return { status, text, note: mark?.note, isFinal: mark !== undefined };
  if (!round) return { status: "error", text: "This host keeps the question from the card." };
  if (!ticket) return { status: "waiting", text: "This tool asks its questions as it goes." };

  Object.assign(call, { tool: round.tool, arguments: round.arguments });
  const send = async (/** @type {import("./screen.js").Replies} */ replies) => {
    const result = await callServer({ ticket, replies });
    forgetAccepted(round.questions, result._meta?.["elicit/round"]?.questions ?? []);
    conclude(take(result), true);
  };
  showRound(round, send, (url) => request("ui/open-link", { url }).catch(() => {}));
  return undefined;
}

/**
 * Whether it falls to this card to tell the model. Every loading of a card learns how its flow
 * ended, and the store lets one of them tell.
 * @param {CardEnding} ending
 * @param {boolean} isOwn
 */
async function mustTell({ isFinal }, isOwn) {
  if (!isFinal) return isOwn;
  const leave = await callServer({ report: true }).catch(() => undefined);
  const answer = leave?.content?.[0]?.text;
  // Without an answer, the model had better hear twice than never.
  return answer === "not stored" ? isOwn : answer !== "reported";
}

/**
 * @param {CardEnding | undefined} ending
 * @param {boolean} isOwn Whether the person's action in this very card has led to it.
 */
async function conclude(ending, isOwn) {
  if (!ending) return;
  end(ending);
  if (await mustTell(ending, isOwn)) {
    const hint = element("p", { class: "help" }, "Tell the model that you have answered.");
    tellModel(ending).catch(() => main.querySelector(".ending")?.append(hint));
  }
  if (ending.isFinal && abilities.viewState) request("ui/set-view-state", { state: { ending } }).catch(() => {});
}

/**
 * Asks the server how the flow stands, which waits for a tool that is running.
 * @param {boolean} start Whether the person has asked for the tool to run. A mere fetch cannot run it.
 * @param {Result} [first] The result of the model's call, which has an interview's first question.
 */
async function fetchRound(start, first) {
  const began = performance.now();
  const working = setTimeout(showEnding, start ? 0 : QUIET_MS, { status: "working", text: "" });
  /** @type {Result} */
  let result;
  try {
    result = await callServer({ start });
  } catch (error) {
    // The host has given up on a long wait, and the tool may still be running.
    if (!start && performance.now() - began > LONG_WAIT_MS) return void fetchRound(false, first);
    const cause = error instanceof Error ? error.message : error;
    result = { isError: true, content: [{ text: `No reply came from the server, so the card cannot tell whether the tool has run: ${cause}` }] };
  } finally {
    clearTimeout(working);
  }
  const hasNoQuestion = result.structuredContent?.status === "pending" && !result._meta?.["elicit/ticket"];
  await conclude(take(hasNoQuestion && first ? first : result), start);
}

/** @param {Result} result The result of the model's call, which a reload brings again. */
function begin(result) {
  const [, tool, flow] = PENDING.exec(result.content?.[0]?.text ?? "") ?? [];
  const isPending = result.structuredContent ? result.structuredContent.status === "pending" : flow !== undefined;
  // If nothing is asked the card stays collapsed, as the host shows the result.
  if (started || result.isError || !isPending) return;
  started = true;
  const round = result._meta?.["elicit/round"];
  call.flow = result.structuredContent?.flow ?? flow;
  call.tool = tool ?? call.tool;
  call.arguments = round?.arguments ?? call.arguments;
  // A card cannot tell its first loading from a later one. Only the server knows whether the flow has ended.
  if (remembered?.isFinal) end(remembered);
  else fetchRound(false, round?.version === 1 ? result : undefined);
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
