// Checks that the README's server runs an approval once, with no store and no option.
// Usage: node once.mjs BINARIES
//
// Its body only formats a text, so no result can tell a second run from a stored one. The server
// therefore runs under gdb, which writes a line each time that the body is called.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { NEW, connect } from "./connect.mjs";
import { freePorts, start } from "./processes.mjs";

/** @import { Transport } from "@modelcontextprotocol/client" */

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "once-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));

const YES = { action: "accept", content: { decision: "yes" } };
const NO = { action: "accept", content: { decision: "no" } };
const DELETED = { status: "completed", result: "deleted blog" };
const DECLINED = { status: "declined" };

/**
 * The arguments with which gdb runs a program, and counts the calls of its `delete_project`.
 * @param {string} program
 * @param {string[]} args
 */
function underGdb(program, ...args) {
  const log = path.join(scratch, program);
  const script = `
    # The program has stdout for the protocol, so gdb must write elsewhere.
    set logging file ${log}
    set logging redirect on
    set logging enabled on
    set disable-randomization off
    # A function's symbol ends in a hash.
    rbreak ^${program.replace("-", "_")}::delete_project\\(::h[0-9a-f]*\\)*$
    commands
      echo the body runs\\n
      continue
    end
    run`;
  fs.writeFileSync(`${log}.gdb`, script);
  const selfContained = ["-nx", "-iex", "set auto-load off", "-iex", "set debuginfod enabled off"];
  return ["-batch", ...selfContained, "-x", `${log}.gdb`, "--args", path.resolve(process.argv[2], program), ...args];
}

/**
 * @param {string} program
 * @param {Transport} transport
 */
async function check(program, transport) {
  const client = await connect(transport, NEW, () => assert.fail("every round is answered by hand"));
  const runs = () => fs.readFileSync(path.join(scratch, program), "utf8").match(/^the body runs$/gm)?.length ?? 0;
  /** @type {(answered: object) => Promise<any>} */
  const round = (answered) =>
    client.callTool({ name: "delete_project", arguments: { name: "blog" }, ...answered }, { allowInputRequired: true });

  /** Begins a flow, and gives a function that answers its question. */
  async function ask() {
    const { requestState } = await round({});
    return async (/** @type {object} */ confirm) => (await round({ requestState, inputResponses: { confirm } })).structuredContent;
  }

  const approved = await ask();
  assert.equal(runs(), 0);
  for (const answer of [YES, YES, NO, YES]) {
    assert.deepEqual(await approved(answer), DELETED);
    assert.equal(runs(), 1);
  }

  for (const refusal of [NO, { action: "decline" }]) {
    const refused = await ask();
    assert.deepEqual(await refused(refusal), DECLINED);
    assert.deepEqual(await refused(YES), DECLINED);
    assert.equal(runs(), 1);
  }

  // A new call is a new flow. It also shows that gdb counts past one.
  const raced = await ask();
  const results = await Promise.all(Array.from({ length: 8 }, () => raced(YES)));
  for (const result of results) assert.deepEqual(result, DELETED);
  assert.equal(runs(), 2);
  await client.close();
}

await check("eight-lines", new StdioClientTransport({ command: "gdb", args: underGdb("eight-lines") }));
console.log(`ok  typescript  ${NEW}  stdio  eight-lines: a resent yes runs once, and a no stands`);

const [port] = await freePorts(1);
const server = await start("gdb", underGdb("example-minimal", "http", `127.0.0.1:${port}`), port);
await check("example-minimal", new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`)));
// gdb ends the program as it quits.
await server.stop();
console.log(`ok  typescript  ${NEW}  http   example-minimal: a resent yes runs once, and a no stands`);
