// Sends each of 1,000 approvals five times at once through nginx, while a replica is killed and the
// store restarts. Usage: node replicas.mjs BINARIES DIRECTORY postgres|redis

import assert from "node:assert/strict";
import { exec } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

import { freePorts } from "../interop/processes.mjs";
import { startNginx } from "../interop/replicas/cluster.mjs";
import { approval, isUnsettled, send, startRedis, startServer } from "./client.mjs";

const [ORDERS, COPIES, CLIENTS] = [1000, 5, 8];
const [binaries, directory, kind] = process.argv.slice(2);
const [port, redisPort, ...ports] = await freePorts(5);
const ledger = path.join(directory, "ledger");
fs.mkdirSync(directory, { recursive: true });

let redis = kind === "redis" ? await startRedis(redisPort, directory) : undefined;
const store = redis ? `redis://127.0.0.1:${redisPort}` : `${process.env.TEST_POSTGRES}`;
const replicas = await Promise.all(ports.map((port) => startServer(binaries, port, store, ledger)));
const nginx = await startNginx(directory, port, ports);

const payments = () => fs.readFileSync(ledger, "utf8").match(/.+\n/g) ?? [];

/** @type {{ order: number, request: { name: string }, answers: Promise<any[]> }[]} */
const refunds = [];
let begun = 0;

async function client() {
  while (begun < ORDERS) {
    const order = ++begun;
    const request = await approval(port, "refund", { order, millis: 50 });
    const answers = Promise.all(Array.from({ length: COPIES }, () => send(port, request)));
    refunds.push({ order, request, answers });
    // A copy that waits for a dead replica's lease to end does not hold up the load.
    await Promise.race([answers, sleep(10_000, undefined, { ref: false })]);
  }
}

async function disturb() {
  while (begun < 250 || !payments().at(-1)?.endsWith(` ${replicas[1].pid}\n`)) await sleep(2);
  await replicas[1].stop("SIGKILL");
  replicas[1] = await startServer(binaries, ports[1], store, ledger);
  while (begun < 500) await sleep(5);
  if (redis) {
    await redis.stop("SIGKILL");
    redis = await startRedis(redisPort, directory);
  } else {
    await promisify(exec)(`${process.env.RESTART_POSTGRES}`, { shell: "bash" });
  }
}

await Promise.all([disturb(), ...Array.from({ length: CLIENTS }, client)]);

/** @param {string | undefined} text */
function kindOf(text) {
  if (text === undefined) return "lost with the replica";
  if (isUnsettled(text)) return "refused";
  if (text.startsWith("The outcome is unknown")) return "unknown";
  if (text.startsWith("An earlier request used this answer up, and stopped before the tool began")) return "not run";
  return "result";
}

const counts = { result: 0, unknown: 0, "not run": 0, refused: 0, "lost with the replica": 0 };
const settling = refunds.map(async ({ order, request, answers }) => {
  const texts = (await answers).map((answer) => answer?.content[0].text);
  for (const text of texts) counts[kindOf(text)]++;
  // An approval that was only refused is settled once the store is back.
  while (texts.every(isUnsettled)) {
    await sleep(200);
    texts.push((await send(port, request))?.content[0].text);
  }
  return { order, texts };
});
const settled = await Promise.all(settling);
assert.equal(settled.length, ORDERS);

const paid = new Map(payments().map((line) => [Number(line.split(" ")[1]), line]));
assert.equal(paid.size, payments().length, "an order was paid twice");
const endings = { result: 0, unknown: 0, "not run": 0 };
for (const { order, texts } of settled) {
  for (const text of texts) {
    if (kindOf(text) === "result") assert.equal(text, paid.get(order), `order ${order}: ${text}`);
    if (kindOf(text) === "not run") assert.ok(!paid.has(order), `order ${order} was paid: ${text}`);
  }
  const kinds = texts.map(kindOf);
  if (kinds.includes("result")) endings.result++;
  else if (kinds.includes("not run")) endings["not run"]++;
  else endings.unknown++;
}
assert.ok(endings.result > ORDERS * 0.9, JSON.stringify(endings));
console.log(`${kind}: ${paid.size} of ${ORDERS} orders were paid, none twice. They ended:`, JSON.stringify(endings));
console.log(`${kind}: the ${ORDERS * COPIES} answers:`, JSON.stringify(counts));
await Promise.all([nginx, ...replicas].map((server) => server.stop()));
await redis?.stop();
