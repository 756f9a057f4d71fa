// Checks that the official TypeScript client takes awkward schemas and results. Usage: node schemas.mjs BINARIES

import assert from "node:assert/strict";
import path from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";

import { NEW, OLD, call, connect } from "./connect.mjs";

const REFUSED_KEYWORDS = /"(not|propertyNames|patternProperties|uniqueItems|exclusiveM\w+|oneOf|const)":/;

const TEXTS = { escape: "AB-1", flag: "aBc", anchor: "a", class: "Zz", group: "2026" };
const REPORT = {
  link: "https://example.com/?ids[]=1",
  at: "2026-12-25T09:30:00Z",
  contact: "ada@example.com",
  notes: [],
  step: -1,
  names: { 7: "seven" },
  flags: ["a"],
  share: 0.5,
};
const { link, step, names, flags } = REPORT;
const SPOILED = { link, at: "+10000-12-25T09:30:00Z", contact: "nobody", step, names, flags, share: 7.5 };

for (const version of [NEW, OLD]) {
  const transport = new StdioClientTransport({ command: path.resolve(process.argv[2], "example-schemas") });
  const client = await connect(transport, version, () => assert.fail("nothing is asked"));
  // Having the list makes the client check each result against its tool's output schema.
  const { tools } = await client.listTools();
  assert.equal(tools.length, 4);
  for (const tool of tools) {
    assert.ok(tool.outputSchema, tool.name);
    assert.doesNotMatch(JSON.stringify(tool), REFUSED_KEYWORDS);
    // This compiles each pattern, as a client that checks arguments does.
    const check = new AjvJsonSchemaValidator().getValidator(/** @type {any} */ (tool.inputSchema));
    if (tool.name.endsWith("patterns")) {
      assert.ok(check({ value: TEXTS }).valid);
      assert.ok(!check({ value: { ...TEXTS, escape: "AB1" } }).valid);
    }
  }

  for (const prefix of ["", "plain_"]) {
    assert.deepEqual(await call(client, `${prefix}patterns`, { value: TEXTS }), TEXTS);
    for (const key of Object.keys(TEXTS)) {
      const result = await client.callTool({ name: `${prefix}patterns`, arguments: { value: { ...TEXTS, [key]: "?" } } });
      assert.ok(result.isError, `${prefix}patterns did not enforce ${key}`);
    }
    assert.deepEqual(await call(client, `${prefix}report`, { value: REPORT }), SPOILED);
  }
  await client.close();
  console.log(`ok  typescript  ${version}  stdio  example-schemas: ${tools.length} tools`);
}
