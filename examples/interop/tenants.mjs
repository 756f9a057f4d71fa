// Checks the projects example's tokens, read-only mode and directory. Usage: node tenants.mjs BINARIES

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

import { NEW, OLD, call, connect } from "./connect.mjs";
import { freePorts, start } from "./processes.mjs";

/** @import { Client } from "@modelcontextprotocol/client" */

const READ_ONLY_TOOLS = ["list_projects", "list_receipts"];
const [port] = await freePorts(1);
const site = `http://127.0.0.1:${port}`;
const directory = fs.mkdtempSync(path.join(os.tmpdir(), "projects-"));
process.on("exit", () => fs.rmSync(directory, { recursive: true }));

/**
 * Gives `use` a function that signs in, and stops the server afterwards.
 * @param {string} version
 * @param {Record<string, string>} env
 * @param {(signIn: (token: string) => Promise<Client>) => Promise<void>} use
 */
async function withServer(version, env, use) {
  const server = await start(path.resolve(process.argv[2], "example-projects"), ["http", `127.0.0.1:${port}`], port, {
    PROJECTS_DATA: path.join(directory, version),
    PROJECTS_TOKENS: "a=ada@acme,b=bob@acme:read-only,g=gus@globex",
    ...env,
  });
  const free = { host: "blog", plan: "free", backup: false, routes: 0 };
  /** @type {Client[]} */
  const clients = [];
  await use(async (token) => {
    const options = { requestInit: { headers: { authorization: `Bearer ${token}` } } };
    const transport = new StreamableHTTPClientTransport(new URL("/mcp", site), options);
    const client = await connect(transport, version, () => ({ action: "accept", content: free }));
    clients.push(client);
    return client;
  });
  await Promise.all(clients.map((client) => client.close()));
  assert.equal(await server.stop(), 0);
}

/** @param {Client} client */
const tools = async (client) => (await client.listTools()).tools.map((tool) => tool.name);
/** @param {Client} client */
const create = (client) => call(client, "create_project", { name: "blog" });
/** @param {Client} client */
const projects = async (client) => (await call(client, "list_projects")).result;

/**
 * @param {string} token
 * @param {Record<string, string>} [headers]
 */
async function enterSecret(token, headers) {
  const body = new URLSearchParams({ token, value: "hunter2" });
  return (await fetch(`${site}/secrets/acme/blog/KEY`, { method: "POST", body, headers })).status;
}

for (const version of [NEW, OLD]) {
  await withServer(version, {}, async (signIn) => {
    assert.equal((await fetch(`${site}/mcp`, { method: "POST" })).status, 401);
    await assert.rejects(signIn("unknown"), /401|access token/);
    const [ada, bob, gus] = [await signIn("a"), await signIn("b"), await signIn("g")];

    assert.equal((await create(ada)).result.monthly_cents, 0);
    await assert.rejects(create(ada), /named blog already/);
    assert.deepEqual([(await projects(bob)).length, (await projects(gus)).length], [1, 0]);
    assert.deepEqual(await tools(bob), READ_ONLY_TOOLS);
    await assert.rejects(create(bob), { code: -32602 });

    for (const token of ["", "b", "g"]) assert.equal(await enterSecret(token), 403);
    assert.equal(await enterSecret("a", { origin: "https://other.example" }), 403);
    assert.deepEqual((await projects(ada))[0].secrets, []);
    assert.equal(await enterSecret("a", { origin: site }), 200);
  });

  await withServer(version, { PROJECTS_READ_ONLY: "true" }, async (signIn) => {
    const ada = await signIn("a");
    assert.deepEqual(await tools(ada), READ_ONLY_TOOLS);
    assert.equal(await enterSecret("a"), 403);
    assert.deepEqual((await projects(ada))[0].secrets, ["KEY"], "the project outlives its server");
  });
  console.log(`ok  typescript  ${version}  http   example-projects: tenants, read-only mode, restart`);
}
