// What `once` adds to the request that says yes, on each store. Usage: node measure.mjs BINARIES DIRECTORY

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { freePorts } from "../interop/processes.mjs";
import { approval, send, startRedis, startServer } from "./client.mjs";

const [PAIRS, CALLS] = [7, 100];
const [binaries, directory] = process.argv.slice(2);
const [port, redisPort] = await freePorts(2);
const redis = await startRedis(redisPort, directory);
const stores = ["memory", `sqlite:${directory}/claims.db?mode=rwc`, `${process.env.TEST_POSTGRES}`, `redis://127.0.0.1:${redisPort}`];

/** @param {number[]} numbers */
const median = (numbers) => Math.round(numbers.sort((left, right) => left - right)[numbers.length >> 1]);

/**
 * The CPU time of all threads of a process, in microseconds.
 * @param {number | undefined} pid
 */
function cpu(pid) {
  const of = (/** @type {string} */ task) => parseInt(fs.readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8"));
  return fs.readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + of(task), 0) / 1000;
}

/**
 * @param {number | undefined} pid
 * @param {string} tool
 */
async function batch(pid, tool) {
  const requests = [];
  for (let order = 0; order < CALLS; order++) requests.push(await approval(port, tool, { order, millis: 0 }));
  const [before, waits] = [cpu(pid), /** @type {number[]} */ ([])];
  for (const request of requests) {
    const sent = performance.now();
    assert.equal((await send(port, request)).structuredContent.status, "completed");
    waits.push((performance.now() - sent) * 1000);
  }
  return { latency: median(waits), cpu: (cpu(pid) - before) / CALLS };
}

for (const store of stores) {
  const server = await startServer(binaries, port, store, path.join(directory, "ledger"));
  const pairs = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    pairs.push([await batch(server.pid, "refund_each_time"), await batch(server.pid, "refund")]);
  }
  for (const measure of /** @type {const} */ (["latency", "cpu"])) {
    const without = median(pairs.map(([plain]) => plain[measure]));
    const added = median(pairs.map(([plain, once]) => once[measure] - plain[measure]));
    console.log(`${store.split(":")[0]}: ${measure} is ${without} µs without once, which adds ${added} µs`);
  }
  await server.stop();
}
await redis.stop();
