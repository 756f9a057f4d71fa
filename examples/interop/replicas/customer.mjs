// One official client, with an account of its own, that creates projects.

import assert from "node:assert/strict";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

import { NEW, call, connect } from "../connect.mjs";

/** @import { Client, ElicitRequestParams, ElicitResult } from "@modelcontextprotocol/client" */
/** @typedef {{ project: string, reference: string }} Receipt */

const SETTINGS = { backup: true };

export class Customer {
  /** @type {Receipt[]} The receipt of each project that this customer said yes to. */
  approved = [];
  #client;
  #flow;

  /**
   * @param {Client} client
   * @param {Flow} flow
   */
  constructor(client, flow) {
    this.#client = client;
    this.#flow = flow;
  }

  /**
   * @param {URL} url
   * @param {string} token
   */
  static async connect(url, token) {
    const flow = new Flow();
    const transport = new StreamableHTTPClientTransport(url, {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
      async fetch(...request) {
        const response = await fetch(...request);
        // nginx lists each replica that it tried, and the last one answered.
        const replica = response.headers.get("replica")?.split(", ").at(-1);
        assert.ok(replica);
        flow.replicas.push(replica);
        return response;
      },
    });
    const client = await connect(transport, NEW, (asked) => ({ action: "accept", content: flow.answer(asked) }));
    await client.listTools();
    return new Customer(client, flow);
  }

  /**
   * Goes through two forms and an approval. Gives the replica of each of the four requests.
   * @param {string} name
   * @param {"yes" | "no"} decision
   */
  async create(name, decision) {
    Object.assign(this.#flow, { host: name, decision, replicas: [] });
    const { status, result } = await call(this.#client, "create_project", { name });
    assert.equal(status, decision === "yes" ? "completed" : "declined");
    if (decision === "yes") this.approved.push(result);
    assert.equal(this.#flow.replicas.length, 4);
    return this.#flow.replicas;
  }

  /**
   * Goes as far as the price, and gives a function that would say yes to it.
   * @param {string} name
   * @returns {Promise<() => Promise<Receipt>>}
   */
  async begin(name) {
    /** @type {(answered: object) => Promise<any>} */
    const round = (answered) =>
      this.#client.callTool({ name: "create_project", arguments: { name }, ...answered }, { allowInputRequired: true });
    /** @type {(asked: { requestState: string }, form: string, content: object) => Promise<any>} */
    const accept = ({ requestState }, form, content) =>
      round({ requestState, inputResponses: { [form]: { action: "accept", content } } });
    const priced = await accept(await round({}), "settings", { ...SETTINGS, host: name, backup: false });
    assert.ok(priced.inputRequests.quote, JSON.stringify(priced));
    const payload = JSON.parse(Buffer.from(priced.requestState.split(".")[0], "base64url").toString());
    assert.deepEqual(payload.proposal, { cents: 2500 }, "the state carries the price, and is readable");
    return async () => (await accept(priced, "quote", { decision: "yes" })).structuredContent.result;
  }

  /** Checks that the account has what was approved, charged once, and nothing else. */
  async audit() {
    /** @type {(left: Receipt, right: Receipt) => number} */
    const byProject = (left, right) => left.project.localeCompare(right.project);
    assert.deepEqual((await call(this.#client, "list_receipts")).result.sort(byProject), this.approved.sort(byProject));
    /** @type {string[]} */
    const projects = (await call(this.#client, "list_projects")).result;
    assert.deepEqual(projects.sort(), this.approved.map(({ project }) => project).sort());
  }

  close() {
    return this.#client.close();
  }
}

/** The creation that a customer is in the middle of. */
class Flow {
  host = "";
  decision = "no";
  /** @type {string[]} */
  replicas = [];

  /**
   * @param {ElicitRequestParams} asked
   * @returns {ElicitResult["content"]}
   */
  answer(asked) {
    assert.ok(asked.mode !== "url");
    const { properties } = asked.requestedSchema;
    if ("host" in properties) return { ...SETTINGS, host: this.host };
    if ("backup.hour" in properties) return { "backup.hour": 4 };
    return { decision: this.decision };
  }
}
