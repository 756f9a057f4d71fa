// Plays scenarios.json with the official TypeScript client. Usage: node client.mjs BINARIES

import assert from "node:assert/strict";
import path from "node:path";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { NEW, OLD, connect } from "./connect.mjs";
import { freePorts, start } from "./processes.mjs";
import scenarios from "./scenarios.json" with { type: "json" };

const INTERACTION_ID = /[\w-]{24}/g;

async function reply(question, asked) {
  assert.ok(question, `a question too many: ${asked.message}`);
  assert.ok(asked.message.includes(question.says), `expected "${question.says}" in "${asked.message}"`);
  if (question.dismiss) return { action: question.dismiss };
  if (question.submit) {
    assert.equal(new URL(asked.url).hostname, "127.0.0.1");
    const page = await fetch(asked.url, { method: "POST", body: new URLSearchParams(question.submit) });
    assert.equal(page.status, 200);
    return { action: "accept" };
  }
  assert.deepEqual(Object.keys(asked.requestedSchema.properties), Object.keys(question.accept));
  return { action: "accept", content: question.accept };
}

async function play(calls, transport, version) {
  let questions = [];
  const client = await connect(transport, version, (asked) => reply(questions.shift(), asked));
  // Having the list makes the client check each result against its tool's output schema.
  await client.listTools();
  for (const call of calls) {
    questions = [...call.questions];
    const result = await client.callTool({ name: call.tool, arguments: call.arguments });
    assert.ok(!result.isError, JSON.stringify(result));
    const given = JSON.parse(JSON.stringify(result.structuredContent).replace(INTERACTION_ID, "ID"));
    assert.deepEqual(given, call.gives);
    assert.deepEqual(questions, [], "questions were not asked");
  }
  await client.close();
}

for (const { program, transports, calls } of scenarios) {
  const command = path.resolve(process.argv[2], program);
  for (const version of [NEW, OLD]) {
    for (const transport of transports) {
      if (transport === "stdio") {
        await play(calls, new StdioClientTransport({ command, args: ["stdio"] }), version);
      } else {
        const [port] = await freePorts(1);
        const server = await start(command, ["http", `127.0.0.1:${port}`], port);
        await play(calls, new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`)), version);
        assert.equal(await server.stop(), 0);
      }
      console.log(`ok  typescript  ${version}  ${transport.padEnd(5)}  ${program}: ${calls.length} calls`);
    }
  }
}
