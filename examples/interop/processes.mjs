// Starts and stops servers on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {Awaited<ReturnType<typeof start>>} Server */

/** @type {Set<import("node:child_process").ChildProcess>} */
const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill()));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/**
 * Ports for servers that are about to start.
 * @param {number} count
 */
export function freePorts(count) {
  return Promise.all(Array.from({ length: count }, reservePort));
}

/**
 * Leaves a free port in TIME_WAIT. For a minute the system then gives it to no other process that asks
 * for any port, and a server that names it can still listen on it.
 */
async function reservePort() {
  const probe = net.createServer((socket) => socket.end());
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {net.AddressInfo} */ (probe.address());
  await once(net.connect(port, "127.0.0.1").resume(), "close");
  await once(probe.close(), "close");
  return port;
}

/**
 * Runs a program until it listens on `port`. It is stopped, at the latest, with this process.
 * @param {string} program
 * @param {string[]} args
 * @param {number} port
 * @param {Record<string, string>} env
 */
export async function start(program, args, port, env = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["ignore", "inherit", "pipe"] });
  running.add(child);
  const ended = once(child, "close").finally(() => running.delete(child));
  const server = {
    pid: child.pid,
    log: "",
    /**
     * @param {NodeJS.Signals} signal
     * @returns {Promise<number | null>} The exit code.
     */
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await ended)[0];
    },
  };
  child.stderr.setEncoding("utf8").on("data", (text) => (server.log += text));

  const deadline = Date.now() + 30_000;
  while (!(await accepts(port))) {
    if (!running.has(child) || Date.now() > deadline) throw new Error(`${program} did not start:\n${server.log}`);
    await sleep(20);
  }
  return server;
}

/** @param {number} port */
function accepts(port) {
  const socket = net.connect(port, "127.0.0.1");
  return once(socket, "connect").then(() => true, () => false).finally(() => socket.destroy());
}
