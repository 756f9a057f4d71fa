// Three replicas of the stateless example behind nginx, round robin on loopback.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { freePorts, start } from "../processes.mjs";

/** @import { Server } from "../processes.mjs" */

/** Puts every allocation on one tight heap. Else each new thread's arena would pass for growth. */
const ONE_HEAP = ["arena_max=1", "mmap_max=0", "tcache_count=0", "top_pad=0"].map((it) => `glibc.malloc.${it}`).join(":");

export class Cluster {
  /** @type {Server[]} The processes that are serving now. */
  replicas = [];
  /** @type {Server[]} Every process that has served. */
  history = [];
  /** @type {Server | undefined} */
  nginx;

  /**
   * @param {string} program
   * @param {Record<string, string>} env
   * @param {number[]} ports nginx's, then each replica's.
   */
  constructor(program, env, [port, ...ports]) {
    this.program = program;
    this.env = env;
    this.ports = ports;
    this.url = new URL(`http://127.0.0.1:${port}/mcp`);
  }

  /** @param {{ program: string, directory: string, tokens: string, keys: string[] }} settings */
  static async start({ program, directory, tokens, keys }) {
    const ports = await freePorts(4);
    const env = { DATABASE_URL: `sqlite:${path.join(directory, "projects.db")}?mode=rwc`, TOKENS: tokens, GLIBC_TUNABLES: ONE_HEAP };
    const cluster = new Cluster(program, env, ports);
    for (const index of cluster.ports.keys()) await cluster.#launch(index, keys);

    cluster.nginx = await startNginx(directory, ports[0], cluster.ports);
    return cluster;
  }

  /**
   * @param {number} index
   * @param {string[]} keys
   * @param {NodeJS.Signals} signal
   */
  async restart(index, keys, signal = "SIGTERM") {
    const code = await this.replicas[index].stop(signal);
    if (signal === "SIGTERM") assert.equal(code, 0);
    await this.#launch(index, keys);
  }

  /** The size of the replicas' heaps together, in KiB. */
  heap() {
    /** @param {Server} replica */
    const of = ({ pid }) => [...fs.readFileSync(`/proc/${pid}/smaps`, "utf8").matchAll(/\[heap\]\nSize:\s*(\d+) kB/g)];
    return this.replicas.flatMap(of).reduce((sum, [, size]) => sum + Number(size), 0);
  }

  async stop() {
    await Promise.all([this.nginx, ...this.replicas].map((server) => server?.stop()));
  }

  /**
   * @param {number} index
   * @param {string[]} keys
   */
  async #launch(index, keys) {
    const port = this.ports[index];
    const env = { ...this.env, KEYS: keys.join(",") };
    this.replicas[index] = await start(this.program, [`127.0.0.1:${port}`], port, env);
    this.history.push(this.replicas[index]);
  }
}

/**
 * Runs nginx at `port`, in front of the replicas at `ports`.
 * @param {string} directory
 * @param {number} port
 * @param {number[]} ports
 */
export function startNginx(directory, port, ports) {
  fs.writeFileSync(path.join(directory, "nginx.conf"), configuration(port, ports));
  return start("nginx", ["-p", directory, "-c", "nginx.conf", "-e", "stderr"], port);
}

/**
 * @param {number} port
 * @param {number[]} ports
 */
function configuration(port, ports) {
  const buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  return `
    daemon off;
    master_process off;
    pid nginx.pid;
    events { worker_connections 4096; }
    http {
      access_log off;
      ${buffers.map((kind) => `${kind}_temp_path ${kind};`).join(" ")}
      upstream replicas {
        ${ports.map((port) => `server 127.0.0.1:${port} max_fails=0;`).join(" ")}
      }
      server {
        listen 127.0.0.1:${port};
        keepalive_requests 1000000;
        location / {
          proxy_pass http://replicas;
          proxy_http_version 1.1;
          proxy_set_header Host $http_host;
          proxy_buffering off;
          # A POST may be sent again, since no approval here does harm the second time.
          proxy_next_upstream error http_503 non_idempotent;
          add_header Replica $upstream_addr always;
        }
      }
    }`;
}
