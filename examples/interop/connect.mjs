// Connects the official TypeScript client in a given era.

import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";

export const NEW = "2026-07-28";
export const OLD = "2025-11-25";

/** `answer` gets the parameters of each question, and gives the reply. */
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
