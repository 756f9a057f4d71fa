// Connects the official TypeScript client in a given era.

import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";

/** @import { ElicitRequestParams, ElicitResult, Transport } from "@modelcontextprotocol/client" */

export const NEW = "2026-07-28";
export const OLD = "2025-11-25";

/**
 * @param {Transport} transport
 * @param {string} version
 * @param {(asked: ElicitRequestParams) => ElicitResult | Promise<ElicitResult>} answer
 */
export async function connect(transport, version, answer) {
  const client = new Client(
    { name: "interop", version: "0" },
    {
      capabilities: { elicitation: { form: {}, url: {} } },
      versionNegotiation: { mode: version === NEW ? "auto" : "legacy" },
    },
  );
  client.setRequestHandler("elicitation/create", (request) => answer(request.params));
  await client.connect(transport);
  assert.equal(client.getNegotiatedProtocolVersion(), version);
  return client;
}

/**
 * The structured result of a call that must succeed.
 * @param {Client} client
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<any>}
 */
export async function call(client, name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, JSON.stringify(result));
  return result.structuredContent;
}
