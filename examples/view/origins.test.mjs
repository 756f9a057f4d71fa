// A page on another origin calls the server from Chromium, which enforces CORS.

import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import path from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

import { freePorts, start } from "../interop/processes.mjs";

const [pagePort, port] = await freePorts(2);
const url = `http://127.0.0.1:${port}/mcp`;
// Chromium itself resolves the names under `localhost` to loopback.
const allowed = `http://app.localhost:${pagePort}`;

const site = http.createServer((_, response) => response.setHeader("content-type", "text/html").end("<title>App</title>"));
await once(site.listen(pagePort, "127.0.0.1"), "listening");
const server = await start(path.join(process.env.BINARIES ?? "", "example-view"), ["http", `127.0.0.1:${port}`, allowed], port);
const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
after(() => Promise.all([browser.close(), server.stop(), site.close()]));

/**
 * Opens a page, and gives a function that sends a message from it.
 * @param {string} origin
 */
async function pageOn(origin) {
  const tab = await browser.newPage();
  await tab.goto(origin);
  /**
   * @param {Record<string, string>} headers
   * @param {object} message
   */
  return (headers, message) =>
    tab.evaluate(
      async ({ url, headers, body }) => {
        const response = await fetch(url, { method: "POST", headers, body });
        const json = (await response.text()).match(/\{.*\}/)?.[0];
        return {
          status: response.status,
          challenge: response.headers.get("www-authenticate"),
          session: response.headers.get("mcp-session-id") ?? "",
          result: json && JSON.parse(json).result,
        };
      },
      { url, headers: { "content-type": "application/json", ...headers }, body: JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }) },
    );
}

const TOKEN = { authorization: "Bearer ada" };
const VERSION = "2026-07-28";
const _meta = {
  "io.modelcontextprotocol/protocolVersion": VERSION,
  "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
};
const LIST = { method: "tools/list", params: { _meta } };
const LIST_HEADERS = { "mcp-protocol-version": VERSION, "mcp-method": "tools/list" };

test("a page on an allowed origin lists tools, and calls one that it approves", async () => {
  const send = await pageOn(allowed);
  const refused = await send(LIST_HEADERS, LIST);
  assert.deepEqual([refused.status, refused.challenge], [401, "Bearer"]);

  const listed = await send({ ...TOKEN, ...LIST_HEADERS }, LIST);
  assert.ok(listed.result.tools.some((/** @type {{ name: string }} */ tool) => tool.name === "charge"));

  const headers = { ...TOKEN, "mcp-protocol-version": VERSION, "mcp-method": "tools/call", "mcp-name": "charge" };
  const params = { name: "charge", arguments: { slow: false }, _meta };
  const { requestState } = (await send(headers, { method: "tools/call", params })).result;
  const inputResponses = { confirm: { action: "accept", content: { decision: "yes" } } };
  const ended = await send(headers, { method: "tools/call", params: { ...params, requestState, inputResponses } });
  assert.equal(ended.result.content[0].text, "charge number 1");
});

test("a page on an allowed origin calls a tool in a session", async () => {
  const send = await pageOn(allowed);
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "page", version: "0" } };
  const { session } = await send(TOKEN, { method: "initialize", params: hello });
  const params = { name: "greet", arguments: { name: "Ada" } };
  const called = await send({ ...TOKEN, "mcp-session-id": session }, { method: "tools/call", params });
  assert.equal(called.result.content[0].text, "Hello, Ada");
});

for (const host of ["other.localhost", "localhost"]) {
  test(`a page on ${host} gets nowhere, even with the token`, async () => {
    const send = await pageOn(`http://${host}:${pagePort}`);
    await assert.rejects(send({ ...TOKEN, ...LIST_HEADERS }, LIST), /Failed to fetch/);
  });
}
