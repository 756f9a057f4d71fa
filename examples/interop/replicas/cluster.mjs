// Three replicas of the projects example behind nginx, round robin on loopback.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { freePorts, start } from "../processes.mjs";

/** Puts every allocation on one tight heap. Else each new thread's arena would pass for growth. */
const ONE_HEAP = ["arena_max=1", "mmap_max=0", "tcache_count=0", "top_pad=0"].map((it) => `glibc.malloc.${it}`).join(":");

export class Cluster {
  /** The processes that are serving now. */
  replicas = [];
  /** Every process that has served. */
  history = [];

  static async start({ program, directory, tokens, keys }) {
    const [port, ...ports] = await freePorts(4);
    const env = { PROJECTS_DATA: path.join(directory, "data"), PROJECTS_TOKENS: tokens, GLIBC_TUNABLES: ONE_HEAP };
    const cluster = Object.assign(new Cluster(), { program, ports, env, url: new URL(`http://127.0.0.1:${port}/mcp`) });
    for (const index of ports.keys()) await cluster.#launch(index, keys);

    fs.writeFileSync(path.join(directory, "nginx.conf"), configuration(port, ports));
    cluster.nginx = await start("nginx", ["-p", directory, "-c", "nginx.conf", "-e", "stderr"], port);
    return cluster;
  }

  async restart(index, keys, signal = "SIGTERM") {
    const code = await this.replicas[index].stop(signal);
    if (signal === "SIGTERM") assert.equal(code, 0);
    await this.#launch(index, keys);
  }

  /** Gives each replica these keys, one replica after another. */
  async roll(keys) {
    for (const index of this.ports.keys()) await this.restart(index, keys);
  }

  /** The size of the replicas' heaps together, in KiB. */
  heap() {
    const of = ({ pid }) => [...fs.readFileSync(`/proc/${pid}/smaps`, "utf8").matchAll(/\[heap\]\nSize:\s*(\d+) kB/g)];
    return this.replicas.flatMap(of).reduce((sum, [, size]) => sum + Number(size), 0);
  }

  async stop() {
    await Promise.all([this.nginx, ...this.replicas].map((server) => server.stop()));
  }

  async #launch(index, keys) {
    const port = this.ports[index];
    const env = { ...this.env, PROJECTS_KEYS: keys.join(",") };
    this.replicas[index] = await start(this.program, ["http", `127.0.0.1:${port}`], port, env);
    this.history.push(this.replicas[index]);
  }
}

function configuration(port, ports) {
  const buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  return `
    daemon off;
    master_process off;
    pid nginx.pid;
    events {}
    http {
      access_log off;
      ${buffers.map((kind) => `${kind}_temp_path ${kind};`).join(" ")}
      upstream replicas {
        ${ports.map((port) => `server 127.0.0.1:${port} max_fails=0;`).join(" ")}
      }
      server {
        listen 127.0.0.1:${port};
        keepalive_requests 1000000;
        location /mcp {
          proxy_pass http://replicas;
          proxy_http_version 1.1;
          proxy_set_header Host $http_host;
          proxy_buffering off;
          # A POST may be sent again, since a paid creation has an idempotency key.
          proxy_next_upstream error http_503 non_idempotent;
          add_header Replica $upstream_addr always;
        }
      }
    }`;
}
