// Checks that the projects example takes no harm from a resent approval, and keeps its data.
// Usage: node resending.mjs BINARIES

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { NEW, call, connect } from "./connect.mjs";

/** @import { Client } from "@modelcontextprotocol/client" */

const command = path.resolve(process.argv[2], "example-projects");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "projects-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

const PROJECTS_KEYS = randomBytes(32).toString("hex");
const BLOG = { name: "blog" };
const PRO = { host: "blog", plan: "pro" };
const YES = { decision: "yes" };

/** @param {Record<string, string>} env */
function serve(env) {
  const transport = new StdioClientTransport({ command, args: ["stdio"], env: { PROJECTS_KEYS, ...env } });
  return connect(transport, NEW, () => assert.fail("every round is answered by hand"));
}

/**
 * Completes a call with these answers. Gives a function that sends its last round again.
 * @param {Client} client
 * @param {string} name
 * @param {Record<string, string>} args
 * @param {...object} answers
 */
async function complete(client, name, args, ...answers) {
  let answered = {};
  /** @type {(to: Client) => Promise<any>} */
  const send = (to) => to.callTool({ name, arguments: args, ...answered }, { allowInputRequired: true });
  let result = await send(client);
  for (const content of answers) {
    const [form] = Object.keys(result.inputRequests);
    answered = { requestState: result.requestState, inputResponses: { [form]: { action: "accept", content } } };
    result = await send(client);
  }
  assert.equal(result.structuredContent?.status, "completed", JSON.stringify(result));
  return send;
}

/** @param {Client} client */
const everything = async (client) => [(await call(client, "list_projects")).result, (await call(client, "list_receipts")).result];

for (const isShared of [false, true]) {
  /** @type {Record<string, string>} */
  const env = isShared ? { PROJECTS_DATA: path.join(scratch, "shared") } : {};
  const first = await serve(env);
  const second = isShared ? await serve(env) : first;
  /** @param {string} release */
  const deploy = (release) => complete(first, "deploy_project", { ...BLOG, release, stage: "production" }, YES);

  const approvals = [
    await complete(first, "create_project", BLOG, PRO, YES),
    await complete(first, "delete_project", BLOG, BLOG),
    await complete(first, "create_project", BLOG, PRO, YES),
    await complete(first, "edit_project", BLOG, { replicas: 3 }, YES),
    await complete(first, "edit_project", BLOG, { replicas: 2 }, YES),
    await deploy("v1"),
    await deploy("v2"),
  ];
  const before = await everything(first);
  assert.deepEqual(before[0][0].releases, { production: "v2" });
  for (const resend of approvals) {
    const result = await resend(second);
    assert.ok(!result.isError, JSON.stringify(result));
    assert.deepEqual(await everything(first), before);
  }
  await Promise.all([first.close(), second.close()]);
  console.log(`ok  typescript  ${NEW}  stdio  example-projects: resent approvals, ${isShared ? "to another replica" : "in memory"}`);
}

// The first release let two projects have one host, as these do.
const golden = fs.readFileSync(new URL("golden/local.json", import.meta.url), "utf8");
const file = path.join(scratch, "local.json");
fs.writeFileSync(file, golden, { mode: 0o644 });
const client = await serve({ PROJECTS_DATA: scratch });
await complete(client, "edit_project", { name: "shop" }, {});
await client.close();

const saved = JSON.parse(fs.readFileSync(file, "utf8"));
assert.equal(saved.receipts.pop().project, "shop");
assert.deepEqual(saved, JSON.parse(golden));
const claims = fs.readdirSync(path.join(scratch, "shared/claims")).map((name) => path.join(scratch, "shared/claims", name));
assert.equal(claims.length, 3);
for (const written of [file, ...claims]) assert.equal(fs.statSync(written).mode & 0o777, 0o600, written);
console.log(`ok  typescript  ${NEW}  stdio  example-projects: data of the first release, and private files`);
