// One official client, with a tenant of its own, that creates projects.

import assert from "node:assert/strict";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

import { NEW, connect } from "../connect.mjs";

const SETTINGS = { host: "site", plan: "pro", backup: true, routes: 0 };

export class Customer {
  /** The receipt of each project that this customer said yes to. */
  approved = [];
  #client;
  #replicas = [];
  #decision;

  static async connect(url, token) {
    const customer = new Customer();
    const transport = new StreamableHTTPClientTransport(url, {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
      async fetch(...request) {
        const response = await fetch(...request);
        // nginx lists each replica that it tried, and the last one answered.
        customer.#replicas.push(response.headers.get("replica").split(", ").at(-1));
        return response;
      },
    });
    customer.#client = await connect(transport, NEW, (asked) => customer.#answer(asked));
    await customer.#client.listTools();
    return customer;
  }

  #answer({ requestedSchema: { properties } }) {
    if ("host" in properties) return { action: "accept", content: SETTINGS };
    if ("backup.hour" in properties) return { action: "accept", content: { "backup.hour": 4 } };
    return { action: "accept", content: { decision: this.#decision } };
  }

  /** Goes through two forms and an approval. Gives the replica of each of the four requests. */
  async create(name, decision) {
    [this.#decision, this.#replicas] = [decision, []];
    const result = await this.#client.callTool({ name: "create_project", arguments: { name } });
    assert.equal(result.structuredContent?.status, decision === "yes" ? "completed" : "declined", JSON.stringify(result));
    if (decision === "yes") this.approved.push(result.structuredContent.result);
    assert.equal(this.#replicas.length, 4);
    return this.#replicas;
  }

  /** Goes as far as the price, and gives a function that would say yes to it. */
  async begin(name) {
    const round = (answered) =>
      this.#client.callTool({ name: "create_project", arguments: { name }, ...answered }, { allowInputRequired: true });
    const accept = ({ requestState }, form, content) =>
      round({ requestState, inputResponses: { [form]: { action: "accept", content } } });
    const priced = await accept(await round({}), "settings", { ...SETTINGS, backup: false });
    assert.ok(priced.inputRequests.quote, JSON.stringify(priced));
    return async () => (await accept(priced, "quote", { decision: "yes" })).structuredContent.result;
  }

  /** Checks that the tenant has what was approved, charged once, and nothing else. */
  async audit() {
    const list = async (name) => (await this.#client.callTool({ name, arguments: {} })).structuredContent.result;
    const byProject = (left, right) => left.project.localeCompare(right.project);
    assert.deepEqual((await list("list_receipts")).sort(byProject), this.approved.sort(byProject));
    const names = (await list("list_projects")).map((project) => project.name);
    assert.deepEqual(names.sort(), this.approved.map((receipt) => receipt.project).sort());
  }

  close() {
    return this.#client.close();
  }
}
