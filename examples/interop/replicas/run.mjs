// Drives approvals through three replicas that keep no claims, while they are killed, restarted and given a new key.
// Usage: node replicas/run.mjs BINARIES DIRECTORY

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import path from "node:path";

import { Cluster } from "./cluster.mjs";
import { Customer } from "./customer.mjs";

const CLIENTS = 32;
const LEAST_FLOWS = 1000;
const BATCHES = 5;
const ABANDONED_IN_A_BATCH = 600;
/** Half of the smallest allocation, so that keeping even one for each flow would show. */
const MOST_BYTES_A_FLOW = 16;

const secret = () => randomBytes(32).toString("hex");
const [oldKey, newKey] = [secret(), secret()];
const tokens = Array.from({ length: CLIENTS }, secret);

const cluster = await Cluster.start({
  program: path.resolve(process.argv[2], "example-stateless"),
  directory: path.resolve(process.argv[3]),
  tokens: tokens.map((token, index) => `${token}=customer${index}`).join(","),
  keys: [oldKey],
});
const customers = await Promise.all(tokens.map((token) => Customer.connect(cluster.url, token)));

/** @type {string[][]} The replicas of each finished flow's requests. */
const routes = [];
const inFlight = new Set();
const progress = new EventEmitter();
let begun = 0;
let hasChangesLeft = true;

/**
 * Does one flow after another until the replicas have been through every change, and says no to every fifth price.
 * @param {Customer} customer
 */
async function shop(customer) {
  while (begun < LEAST_FLOWS || hasChangesLeft) {
    const creation = customer.create(`p${++begun}`, begun % 5 === 0 ? "no" : "yes");
    inFlight.add(creation);
    routes.push(await creation);
    inFlight.delete(creation);
    progress.emit("flow");
  }
}

/**
 * @param {number} flows
 * @param {string} what
 * @param {() => Promise<void>} change
 */
async function after(flows, what, change) {
  while (routes.length < flows) await once(progress, "flow");
  const from = routes.length;
  await change();
  console.log(`flows ${from} to ${routes.length}: ${what}`);
}

/**
 * Restarts a replica, and waits for the flows that were under way. A restart can take less time than a request
 * waits in a busy replica. Without this wait, one request could find each replica stopping in its turn.
 * @param {number} index
 * @param {string[]} keys
 * @param {NodeJS.Signals} [signal]
 */
async function restart(index, keys, signal) {
  await cluster.restart(index, keys, signal);
  await Promise.all(inFlight);
}

/**
 * Gives each replica these keys, one replica after another.
 * @param {string[]} keys
 */
async function roll(keys) {
  for (const index of cluster.ports.keys()) await restart(index, keys);
}

/** Gives the Interaction ID of an approval that it has sent four times. */
async function disturb() {
  const patient = await Customer.connect(cluster.url, tokens[0]);
  await after(100, "one replica was killed and restarted", () => restart(1, [oldKey], "SIGKILL"));
  await after(200, "every replica learned the new key", () => roll([oldKey, newKey]));

  const [kept, tooLate] = [await patient.begin("kept"), await patient.begin("late")];
  await after(350, "every replica began to sign with it", () => roll([newKey, oldKey]));
  const receipt = await kept();
  for (let again = 0; again < 3; again++) assert.deepEqual(await kept(), receipt);
  customers[0].approved.push(receipt);
  console.log("an approval under the old key was accepted four times, and charged once");

  // The old key must verify until the last flow that it signed has ended, which the roll has waited for.
  await after(500, "every replica forgot the old key", () => roll([newKey]));
  await assert.rejects(tooLate(), { code: -32602 });
  console.log("an approval under the old key is refused now");
  await patient.close();
  hasChangesLeft = false;
  return receipt.reference;
}

const [resent] = await Promise.all([disturb(), Promise.all(customers.map(shop))]);

/** @param {number} replicas */
const spanning = (replicas) => routes.filter((route) => new Set(route).size === replicas).length;
const moved = routes.filter((route) => route[2] !== route[3]).length;
console.log(`${routes.length} flows from ${CLIENTS} clients completed: ${[1, 2, 3].map((n) => `${spanning(n)} on ${n}`).join(", ")} replicas`);
console.log(`${moved} approvals were answered on another replica than the one that asked`);
// Among 32 clients, round robin is as good as chance: 1 flow in 27 stays put, and 2 approvals in 3 move.
assert.ok(spanning(1) < routes.length / 4 && moved > routes.length / 3);

// On new processes and one at a time, since the load has left holes in the heaps that would hide a leak.
await roll([newKey]);
/** @param {number} flows */
async function heapAfterAbandoning(flows) {
  for (let index = 0; index < flows; index++) await customers[0].begin(`abandoned${index}`);
  return cluster.heap();
}
const heaps = [await heapAfterAbandoning(300)];
for (let batch = 0; batch < BATCHES; batch++) heaps.push(await heapAfterAbandoning(ABANDONED_IN_A_BATCH));
console.log(`${BATCHES * ABANDONED_IN_A_BATCH} flows were abandoned at their price: the three heaps were ${heaps.join(", ")} KiB`);
// A leak shows in every batch. A heap can also grow in one step, as when two connections first overlap.
const growths = heaps.slice(1).map((size, batch) => size - heaps[batch]);
const medianGrowth = growths.sort((left, right) => left - right)[Math.floor(BATCHES / 2)];
assert.ok(heaps[0] > 0 && medianGrowth * 1024 < ABANDONED_IN_A_BATCH * MOST_BYTES_A_FLOW, "the replicas keep something of each flow");

await Promise.all(customers.map((customer) => customer.audit()));
const receipts = customers.flatMap((customer) => customer.approved);
const references = new Set(receipts.map((receipt) => receipt.reference));
assert.equal(references.size, receipts.length);
await Promise.all(customers.map((customer) => customer.close()));
await cluster.stop();

const runs = cluster.history.flatMap(({ log }) => [...log.matchAll(/^create_project \w+ executed (\S{24})$/gm)]);
assert.ok(runs.length >= routes.length / 2 && runs.every(([, id]) => references.has(id)), "a run had no approval");
assert.ok(runs.filter(([, id]) => id === resent).length >= 4, "something kept a resent approval from running again");
console.log(`${receipts.length} approvals, as many projects and receipts, and no run without one`);
