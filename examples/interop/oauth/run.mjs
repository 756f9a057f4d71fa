// Signs the official TypeScript client in to the projects example. Usage: node run.mjs BINARIES

import assert from "node:assert/strict";
import path from "node:path";
import { StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

import { NEW, OLD, call, connect } from "../connect.mjs";
import { freePorts, start } from "../processes.mjs";
import { startIssuer } from "./issuer.mjs";
import { person } from "./person.mjs";

/** @import { ElicitRequestParams, ElicitResult } from "@modelcontextprotocol/client" */

const [port, issuerPort] = await freePorts(2);
const resource = new URL(`http://127.0.0.1:${port}/mcp`);
const server = await start(path.resolve(process.argv[2], "example-projects"), ["http", `127.0.0.1:${port}`], port, {
  PROJECTS_ISSUER: `http://127.0.0.1:${issuerPort}`,
  PROJECTS_TOKENS: "script=cron@acme:read-only",
});

/** @type {string[]} */
let asked = [];

/**
 * @param {ElicitRequestParams} question
 * @returns {ElicitResult}
 */
function answer({ message }) {
  asked.push(message);
  if (message.includes("a month?")) return { action: "accept", content: { decision: "yes" } };
  const host = message.includes("blog") ? "blog" : "shop";
  return { action: "accept", content: { host, plan: "pro", backup: false, routes: 0 } };
}

// The issuer is started again for the second era, with a new key. The server is not.
for (const [version, name] of [[NEW, "blog"], [OLD, "shop"]]) {
  const issuer = await startIssuer(issuerPort, resource.href);
  const ada = person("ada");
  const open = () => new StreamableHTTPClientTransport(resource, { authProvider: ada.provider });
  asked = [];

  let transport = open();
  await assert.rejects(connect(transport, version, answer), UnauthorizedError);
  assert.equal(ada.askedFor(), "projects:read");
  await transport.finishAuth(await ada.signIn());
  transport = open();
  const client = await connect(transport, version, answer);
  await call(client, "list_projects");

  await assert.rejects(call(client, "create_project", { name }), UnauthorizedError);
  assert.equal(ada.askedFor(), "projects:read projects:write");
  assert.deepEqual(asked, [], "the 403 comes before any question");
  await transport.finishAuth(await ada.signIn());

  await issuer.stop();
  assert.equal((await call(client, "create_project", { name })).result.monthly_cents, 2500);
  assert.match(asked[1], /\$25\.00 a month\?/);
  await client.close();
  const token = (await ada.provider.tokens())?.access_token;
  assert.ok(token && server.log.includes("create_project") && !server.log.includes(token));
  console.log(`ok  typescript  ${version}  401, sign-in, 403, step-up, and an approved call with the issuer down`);
}

const issuer = await startIssuer(issuerPort, resource.href);
for (const name of ["bob", "eve"]) {
  const user = person(name);
  const open = () => new StreamableHTTPClientTransport(resource, { authProvider: user.provider });
  let transport = open();
  await assert.rejects(connect(transport, NEW, answer), UnauthorizedError);
  await transport.finishAuth(await user.signIn());
  transport = open();
  const client = await connect(transport, NEW, answer);
  assert.equal((await call(client, "list_projects")).result.length, 0);

  await assert.rejects(call(client, "create_project", { name: "blog" }), UnauthorizedError);
  await transport.finishAuth(await user.signIn());
  await call(client, "create_project", { name: "blog" });
  assert.equal((await call(client, "list_projects")).result.length, 1);
  await client.close();
}
await issuer.stop();
console.log("ok  typescript  two users without a tenant each have their own projects");

const headers = { authorization: "Bearer script" };
const script = await connect(new StreamableHTTPClientTransport(resource, { requestInit: { headers } }), NEW, answer);
assert.equal((await call(script, "list_projects")).result.length, 2);
await script.close();
console.log("ok  typescript  a static token sees its tenant's projects beside OAuth");
assert.equal(await server.stop(), 0);
