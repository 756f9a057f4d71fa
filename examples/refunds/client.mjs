// Starts the refunds server and Redis on loopback, and sends the rounds of a refund.

import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { start } from "../interop/processes.mjs";

const VERSION = "2026-07-28";

/**
 * @param {string} binaries
 * @param {number} port
 * @param {string} store
 * @param {string} ledger
 */
export function startServer(binaries, port, store, ledger) {
  const program = path.resolve(binaries, "example-refunds");
  return start(program, [`127.0.0.1:${port}`, store, ledger], port, { REFUNDS_KEY: "k".repeat(32) });
}

/**
 * Runs Redis as the manual says, so that it loses no claim.
 * @param {number} port
 * @param {string} directory
 */
export function startRedis(port, directory) {
  fs.mkdirSync(directory, { recursive: true });
  const options = { port, dir: directory, bind: "127.0.0.1", logfile: "log", appendonly: "yes", appendfsync: "always" };
  return start("redis-server", Object.entries(options).flatMap(([name, value]) => [`--${name}`, `${value}`]), port);
}

/**
 * Gives the result of one request, or nothing if its connection broke.
 * @param {number} port
 * @param {{ name: string }} params
 * @returns {Promise<any>}
 */
export async function send(port, params) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": VERSION,
    "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
    progressToken: 1,
  };
  const response = fetch(`http://127.0.0.1:${port}/mcp`, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": VERSION,
      "mcp-method": "tools/call",
      "mcp-name": params.name,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { ...params, _meta } }),
  });
  const body = await response.then((response) => response.text()).catch(() => "");
  const message = body.match(/^(?:data: )?(\{.*\})$/m)?.[1];
  if (!message) return undefined;
  const { result, error } = JSON.parse(message);
  if (error) throw new Error(JSON.stringify(error));
  return result;
}

/**
 * Whether a request should be sent again, since its connection broke or the store was down.
 * @param {string | undefined} text
 */
export const isUnsettled = (text) => text === undefined || text.startsWith("The server cannot use the store");

/**
 * Has a refund asked, and gives the request that says yes to it.
 * @param {number} port
 * @param {string} name
 * @param {{ order: number, millis: number }} refund
 */
export async function approval(port, name, refund) {
  const call = { name, arguments: refund };
  let asked = await send(port, call);
  // A first call reads the store's id, so it too is refused while the store is down.
  while (!asked?.requestState) {
    if (!isUnsettled(asked?.content[0].text)) throw new Error(JSON.stringify(asked));
    await sleep(50);
    asked = await send(port, call);
  }
  const inputResponses = { confirm: { action: "accept", content: { decision: "yes" } } };
  return { ...call, requestState: asked.requestState, inputResponses };
}
