// Checks the projects example's questions that depend on its data. Usage: node editing.mjs BINARIES

import assert from "node:assert/strict";
import path from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { NEW, OLD, call, connect } from "./connect.mjs";

/** @typedef {Record<string, string | number | boolean | string[]>} Answers */

const command = path.resolve(process.argv[2], "example-projects");
const YES = { decision: "yes" };

for (const version of [NEW, OLD]) {
  /** @type {Answers[]} For each form to come, what the person changes in it. */
  let changes = [];
  /** @type {{ message: string, defaults: Answers }[]} The forms of the latest call. */
  let shown = [];

  const client = await connect(new StdioClientTransport({ command, args: ["stdio"] }), version, (asked) => {
    assert.ok(asked.mode !== "url");
    const fields = Object.entries(asked.requestedSchema.properties);
    const defaults = Object.fromEntries(fields.flatMap(([key, field]) => (field.default === undefined ? [] : [[key, field.default]])));
    shown.push({ message: asked.message, defaults });
    const changed = changes.shift();
    return changed ? { action: "accept", content: { ...defaults, ...changed } } : { action: "cancel" };
  });
  await client.listTools();

  /** @type {(tool: string, args: Record<string, string>, ...forms: Answers[]) => Promise<any>} */
  const play = async (tool, args, ...forms) => {
    [changes, shown] = [forms, []];
    const result = await call(client, tool, args);
    assert.deepEqual([changes, result.status === "cancelled"], [[], false], JSON.stringify(shown));
    return result;
  };
  const blog = { name: "blog" };
  const stored = async () => (await call(client, "list_projects")).result[0];

  for (const tool of ["edit_project", "delete_project"]) {
    await assert.rejects(play(tool, blog), /no project named blog/);
    assert.deepEqual(shown, [], "an unknown project is refused before any question");
  }

  const settings = { replicas: 1, host: "blog", plan: "pro", backup: true, routes: 1 };
  const nested = { "backup.hour": 5, "backup.keep_days": 9, "routes.0.path": "/api", "routes.0.port": 8080 };
  await play("create_project", blog, settings, nested, YES);
  await play("deploy_project", { ...blog, release: "v1", stage: "preview" });
  const created = await stored();

  await play("edit_project", blog, {}, {});
  assert.deepEqual(shown.map((form) => form.defaults), [settings, nested]);
  assert.deepEqual(await stored(), created, "forms that are accepted as shown change nothing, and need no approval");

  assert.equal((await play("edit_project", blog, { replicas: 3 }, {}, { decision: "no" })).status, "declined");
  assert.match(shown[2].message, /^Change blog from \$28\.00 to \$33\.00 a month\?/);
  assert.deepEqual(await stored(), created);

  assert.equal((await play("edit_project", blog, { replicas: 3 }, {}, YES)).result.monthly_cents, 3300);
  assert.deepEqual(await stored(), { ...created, settings: { ...created.settings, replicas: 3 } });

  for (const [tool, host] of [["create_project", "shop"], ["edit_project", "store"]]) {
    await play(tool, { name: "shop" }, { host: "blog", plan: "free" }, { host });
    assert.match(shown[1].message, /Another project has the host blog/);
    assert.equal((await call(client, "list_projects")).result[1].settings.host, host);
  }

  await client.close();
  console.log(`ok  typescript  ${version}  stdio  example-projects: prefilled forms, a new price, a host that is taken`);
}
