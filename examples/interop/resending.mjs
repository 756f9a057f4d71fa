// Checks that the projects example takes no harm from a resent answer, and keeps its data and its claims.
// Usage: node resending.mjs BINARIES

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { NEW, call, connect } from "./connect.mjs";

/** @import { Client } from "@modelcontextprotocol/client" */

const command = path.resolve(process.argv[2], "example-projects");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "projects-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

const PROJECTS_KEYS = randomBytes(32).toString("hex");
const shared = path.join(scratch, "shared");
const BLOG = { name: "blog" };
const PRO = { host: "blog", plan: "pro" };
const SHOP = { name: "shop" };
const FREE = { host: "shop", plan: "free" };
const YES = { decision: "yes" };

/** @param {Record<string, string>} env */
function serve(env) {
  const transport = new StdioClientTransport({ command, args: ["stdio"], env });
  return connect(transport, NEW, () => assert.fail("every round is answered by hand"));
}

/**
 * Completes a call with these answers. Gives a function that sends its last round again, and expects the same result.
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
  return async (/** @type {Client} */ to) => assert.deepEqual(await send(to), result);
}

/** @param {Client} client */
const everything = async (client) => [(await call(client, "list_projects")).result, (await call(client, "list_receipts")).result];

/** @type {Record<string, Record<string, string>>} */
const SETUPS = {
  "in memory": {},
  "in memory with a key": { PROJECTS_KEYS },
  "to another replica": { PROJECTS_KEYS, PROJECTS_DATA: shared },
};

for (const [setup, env] of Object.entries(SETUPS)) {
  const first = await serve(env);
  const second = env.PROJECTS_DATA ? await serve(env) : first;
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
    // These have no price to approve, so their last answer is a form.
    await complete(first, "create_project", SHOP, FREE),
    await complete(first, "delete_project", SHOP, SHOP),
    await complete(first, "edit_project", BLOG, { host: "news" }),
    await complete(first, "edit_project", BLOG, { host: "blog" }),
  ];
  const before = await everything(first);
  assert.deepEqual(before[0][0].releases, { production: "v2" });
  for (const resend of approvals) {
    await resend(second);
    assert.deepEqual(await everything(first), before);
  }
  await Promise.all([first.close(), second.close()]);
  console.log(`ok  typescript  ${NEW}  stdio  example-projects: resent approvals, ${setup}`);
}

// The first release let two projects have one host, as these do.
const golden = fs.readFileSync(new URL("golden/local.json", import.meta.url), "utf8");
const file = path.join(scratch, "local.json");
fs.writeFileSync(file, golden, { mode: 0o644 });
const client = await serve({ PROJECTS_KEYS, PROJECTS_DATA: scratch });
await complete(client, "edit_project", { name: "shop" }, {});
await client.close();

const saved = JSON.parse(fs.readFileSync(file, "utf8"));
assert.equal(saved.receipts.pop().project, "shop");
assert.deepEqual(saved, JSON.parse(golden));
const claims = fs.readdirSync(path.join(shared, "claims")).map((name) => path.join(shared, "claims", name));
assert.equal(claims.length, 12, "one file for each of the eleven flows, and one for the store's id");
for (const written of [file, ...claims]) assert.equal(fs.statSync(written).mode & 0o777, 0o600, written);
console.log(`ok  typescript  ${NEW}  stdio  example-projects: data of the first release, and private files`);

// The build that wrote these claims had its clock set to the year 2126, so they have not expired.
const sample = new URL("golden/claims-v1/", import.meta.url);
const copy = path.join(scratch, "claims-v1");
fs.cpSync(new URL("data", sample), copy, { recursive: true });
/** @type {{ request: any, result: unknown }[]} */
const exchanges = JSON.parse(fs.readFileSync(new URL("requests.json", sample), "utf8"));
const projects = fs.readFileSync(new URL("data/local.json", sample), "utf8");

const upgraded = await serve({ PROJECTS_KEYS: "0123456789abcdef0123456789abcdef", PROJECTS_DATA: copy });
for (const { request, result } of exchanges) {
  // The first answer stands, so a yes in place of the sample's no changes nothing either.
  const withYes = { ...request, inputResponses: { confirm: { action: "accept", content: YES } } };
  for (const resent of [request, withYes]) {
    const again = await upgraded.callTool(resent, { allowInputRequired: true });
    assert.deepEqual(again.structuredContent, result, JSON.stringify(again));
    assert.equal(fs.readFileSync(path.join(copy, "local.json"), "utf8"), projects);
  }
}
await upgraded.close();
console.log(`ok  typescript  ${NEW}  stdio  example-projects: claims of version 1`);

// A process sweeps the directory when it makes its first claim.
const kept = fs.readdirSync(path.join(copy, "claims"));
const expired = path.join(copy, "claims/expired");
fs.writeFileSync(expired, JSON.stringify([{ secs_since_epoch: 1, nanos_since_epoch: 0 }, ""]));
const sweeper = await serve({ PROJECTS_DATA: copy });
await complete(sweeper, "edit_project", BLOG, {});
while (fs.existsSync(expired)) await sleep(20);
await sweeper.close();
for (const name of kept) assert.ok(fs.existsSync(path.join(copy, "claims", name)), name);
console.log(`ok  typescript  ${NEW}  stdio  example-projects: an expired claim is removed, and the others stay`);
