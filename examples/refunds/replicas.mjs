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
import { approval, send, startRedis, startServer } from "./client.mjs";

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

const counts = { result: 0, unknown: 0, refused: 0, "lost with the replica": 0 };
const outcomes = refunds.map(async ({ order, request, answers }) => {
  const texts = (await answers).map((answer) => answer?.content[0].text);
  for (const text of texts) {
    if (text === undefined) counts["lost with the replica"]++;
    else if (text.startsWith("The outcome is unknown")) counts.unknown++;
    else if (text.startsWith("The server cannot")) counts.refused++;
    else counts.result++;
  }
  // An approval that was only refused works once the store is back.
  const isSettled = (/** @type {string | undefined} */ text) => text && !text.startsWith("The server cannot");
  while (!texts.some(isSettled)) {
    await sleep(200);
    texts.push((await send(port, request))?.content[0].text);
  }
  const results = new Set(texts.filter((text) => isSettled(text) && !text.startsWith("The outcome is unknown")));
  assert.ok(results.size <= 1, `order ${order} had the results ${[...results]}`);
  return /** @type {[number, string]} */ ([order, [...results][0]]);
});
const results = new Map(await Promise.all(outcomes));

const paid = new Map(payments().map((line) => [Number(line.split(" ")[1]), line]));
assert.equal(paid.size, payments().length, "an order was paid twice");
for (const [order, result] of results) assert.ok(!result || result === paid.get(order), `order ${order}: ${result}`);
const unknown = [...results.values()].filter((result) => !result).length;
assert.ok(results.size === ORDERS && unknown < ORDERS / 10);
console.log(`${kind}: ${paid.size} of ${ORDERS} orders were paid, none twice, and ${unknown} ended unknown`);
console.log(`${kind}: the ${ORDERS * COPIES} answers:`, JSON.stringify(counts));
await Promise.all([nginx, ...replicas].map((server) => server.stop()));
await redis?.stop();
