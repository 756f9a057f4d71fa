// The calls that a host is put through, with what the person enters.

import { approvePrice, fillSettings, press } from "../view/person.mjs";

/** @import { Question } from "./host.mjs" */

/** @typedef {{ tool: string, args: Record<string, string>, questions: Question[], gives: string[] }} Call */

/** @type {Call[]} */
export const WITH_FORMS = [
  {
    tool: "create_project",
    args: { name: "blog" },
    questions: [
      {
        says: "How should blog run?",
        enter: { Host: "blog", Plan: "Pro, $25 a month", "Backup (include?)": true, "Routes (how many?)": "1" },
      },
      { says: "How should blog run?", enter: { "Routes #1 / Path": "/api", "Routes #1 / Port": "8080" } },
      { says: "Create blog for $28.00 a month?", enter: { Decision: "yes" } },
    ],
    gives: ['"monthly_cents":2800'],
  },
  {
    tool: "create_project",
    args: { name: "shop" },
    questions: [
      { says: "How should shop run?", enter: { Host: "blog", Plan: "Free" } },
      { says: "Another project has the host blog.", enter: { Host: "shop" } },
    ],
    gives: ['"monthly_cents":0'],
  },
  { tool: "delete_project", args: { name: "blob" }, questions: [], gives: ["no project named blob"] },
  {
    tool: "edit_project",
    args: { name: "blog" },
    questions: [
      { says: "How should blog run from now on?", enter: { Replicas: "3" } },
      { says: "How should blog run from now on?", enter: { "Routes #1 / Port": "9090" } },
      { says: "Change blog from $28.00 to $33.00 a month?", enter: { Decision: "yes" } },
    ],
    gives: ['"monthly_cents":3300'],
  },
  {
    tool: "list_projects",
    args: {},
    questions: [],
    gives: ['"replicas":3', '"hour":3', '"keep_days":7', '"path":"/api"', '"port":9090'],
  },
  {
    tool: "delete_project",
    args: { name: "blog" },
    questions: [{ says: "Delete blog and its backups for good?", enter: { Name: "blog" } }],
    gives: ["deleted blog"],
  },
];

/** @type {Call[]} */
export const WITHOUT_FORMS = [
  {
    tool: "create_project",
    args: { name: "blog" },
    gives: ["monthly_cents", "2800"],
    questions: [
      {
        says: "How should blog run?",
        enter: {},
        async inView(view) {
          await fillSettings(view, "8080");
          await press(view, "Continue");
        },
      },
      { says: "Create blog for $28.00 a month?", enter: {}, inView: approvePrice },
    ],
  },
  {
    tool: "delete_project",
    args: { name: "blog" },
    gives: ["deleted blog"],
    questions: [
      {
        says: "Delete blog and its backups for good?",
        enter: {},
        async inView(view) {
          await view.getByLabel("Name").fill("blog");
          await press(view, "Approve");
        },
      },
    ],
  },
];
