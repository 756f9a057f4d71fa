// The confirmation of `by-hand` on the official TypeScript SDK. It serves HTTP if ADDRESS is set.
//
// `node_modules` here is a link to that of examples/interop, whose lock file has the versions.
import { randomBytes, randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

import {
  NodeStreamableHTTPServerTransport,
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
} from "@modelcontextprotocol/node";
import {
  McpServer,
  acceptedContent,
  createMcpHandler,
  createRequestStateCodec,
  inputRequired,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { CallToolResult, ElicitRequestFormParams } from "@modelcontextprotocol/server" */

const codec = createRequestStateCodec({ key: randomBytes(32), ttlSeconds: 120 });
const tool = { description: "Delete a project.", inputSchema: z.object({ name: z.string() }) };

// A zod schema would be converted to this for each question.
/** @type {ElicitRequestFormParams["requestedSchema"]} */
const requestedSchema = {
  type: "object",
  properties: { decision: { type: "string", enum: ["no", "yes"] } },
  required: ["decision"],
};

/** @type {(text: string) => CallToolResult} */
const result = (text) => ({ content: [{ type: "text", text }] });

/**
 * For an older client, the SDK puts the question live and calls the tool again, so no state is signed.
 * @param {{ era: "legacy" | "modern" }} connection
 * @returns {McpServer}
 */
function projects({ era }) {
  const signs = era === "modern";
  const server = new McpServer({ name: "projects", version: "1" }, { requestState: { verify: codec.verify } });
  server.registerTool("delete_project", tool, async ({ name }, { mcpReq }) => {
    if (!mcpReq.inputResponses) {
      const confirm = inputRequired.elicit({ message: `Delete ${name} for good?`, requestedSchema });
      const requestState = signs ? await codec.mint(name) : undefined;
      return inputRequired({ inputRequests: { confirm }, requestState });
    }
    if (signs && mcpReq.requestState() !== name) throw new Error("invalid state");
    const reply = acceptedContent(mcpReq.inputResponses, "confirm");
    return result(reply?.decision === "yes" ? `deleted ${name}` : "declined");
  });
  return server;
}

/** @type {Map<unknown, NodeStreamableHTTPServerTransport>} */
const sessions = new Map();

/**
 * A live question needs a session, which the SDK's own handler does not keep.
 * @returns {Promise<NodeStreamableHTTPServerTransport>}
 */
async function newSession() {
  const transport = new NodeStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => void sessions.set(id, transport),
    onsessionclosed: (id) => void sessions.delete(id),
  });
  await projects({ era: "legacy" }).connect(transport);
  return transport;
}

const isOwnHost = localhostHostValidation();
const isOwnOrigin = localhostOriginValidation();
const serveModern = toNodeHandler(createMcpHandler(projects, { legacy: "reject" }));

/** @type {(request: IncomingMessage, response: ServerResponse) => Promise<void>} */
async function route(request, response) {
  if (!isOwnHost(request, response) || !isOwnOrigin(request, response)) return;
  const body = request.method === "POST" ? await json(request) : undefined;
  if (request.headers["mcp-protocol-version"] === "2026-07-28") return serveModern(request, response, body);
  const transport = sessions.get(request.headers["mcp-session-id"]) ?? (await newSession());
  return transport.handleRequest(request, response, body);
}

if (process.env.ADDRESS) {
  const [host, port] = process.env.ADDRESS.split(":");
  createServer(route).listen(Number(port), host);
} else {
  serveStdio(projects);
}
