// A call of 45 seconds completes behind an nginx that gives up after 20 seconds of silence.
//
// Usage: node proxy.mjs BINARIES DIRECTORY

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";

import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

import { NEW, OLD, connect } from "./connect.mjs";
import { freePorts, start } from "./processes.mjs";

const [binaries, directory] = process.argv.slice(2);
const [port, serverPort, silentPort] = await freePorts(3);

// All but the time-out is as nginx has it by default, so it buffers unless a response says not to.
const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
const configuration = `
  daemon off;
  master_process off;
  pid nginx.pid;
  events {}
  http {
    access_log off;
    ${temporary.join(" ")}
    proxy_read_timeout 20s;
    server {
      listen 127.0.0.1:${port};
      location /mcp { proxy_pass http://127.0.0.1:${serverPort}; }
      location /silent { proxy_pass http://127.0.0.1:${silentPort}; }
    }
  }`;
fs.writeFileSync(path.join(directory, "nginx.conf"), configuration);

const silent = http.createServer(() => {});
await once(silent.listen(silentPort, "127.0.0.1"), "listening");
const server = await start(path.join(binaries, "example-limits"), ["http", `127.0.0.1:${serverPort}`], serverPort);
const nginx = await start("nginx", ["-p", directory, "-c", "nginx.conf", "-e", "stderr"], port);

/** @param {string} version */
async function callSlowly(version) {
  const transport = new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`));
  const client = await connect(transport, version, () => assert.fail("nothing is asked"));
  const result = await client.callTool({ name: "hold", arguments: { millis: 45_000, text: "four" } }, { timeout: 120_000 });
  assert.deepEqual(result.structuredContent, { result: 4 });
  await client.close();
  console.log(`ok  typescript  ${version}  a call of 45 s through nginx`);
}

/** Shows that the time-out is in force. */
async function staySilent() {
  assert.equal((await fetch(`http://127.0.0.1:${port}/silent`)).status, 504);
  console.log("ok  nginx gives up on a server that is silent");
}

await Promise.all([callSlowly(NEW), callSlowly(OLD), staySilent()]);
// An older client would resume a stream that nginx had cut, so the log must show that it cut none.
assert.doesNotMatch(nginx.log, /timed out.*\/mcp/);
await Promise.all([nginx.stop(), server.stop()]);
silent.close();
