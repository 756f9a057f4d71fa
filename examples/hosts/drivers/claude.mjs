// Anthropic's Claude Code, which shows a whole form at once, but only four lines of its message.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { MESSAGES } from "../apis.mjs";
import { chat } from "../chat.mjs";
import { afterWord } from "../host.mjs";
import { Model } from "../model.mjs";
import { Terminal } from "../terminal.mjs";

/** @import { Question, Session, Setup } from "../host.mjs" */

// `@anthropic-ai/claude-code` wraps this package, and needs its install script for that.
const PACKAGE = `@anthropic-ai/claude-code-linux-${process.arch}`;

export const release = `${PACKAGE}@2.1.358`;
export const pollsTasksIn = ["default"];

const FORM = /requests your input\n(?<form>.*)Accept +Decline/s;
const TASK_ENDED = /MCP task .* completed/;

/**
 * @param {Setup} setup
 * @returns {Promise<Session>}
 */
export async function open({ packages, server, nextScreen }) {
  const model = await Model.start(MESSAGES);
  const settings = {
    hasCompletedOnboarding: true,
    projects: { [process.cwd()]: { hasTrustDialogAccepted: true } },
    mcpServers: { [server.name]: { command: server.command, args: server.args } },
  };
  fs.writeFileSync(".claude.json", JSON.stringify(settings));
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_AUTH_TOKEN: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    // Otherwise the model must search for a tool before it is offered.
    ENABLE_TOOL_SEARCH: "false",
  };
  const command = [path.join(packages, PACKAGE, "claude"), "--permission-mode", "default"];
  const terminal = new Terminal(command, env, nextScreen);
  const session = chat(terminal, model, { idle: "? for shortcuts", permission: "Do you want to proceed?" });
  return {
    ...session,
    answer: (question) => answer(terminal, question),
    followedBy: async () => (TASK_ENDED.test(terminal.screen()) ? "the extension" : "a call"),
  };
}

/**
 * @param {Terminal} terminal
 * @param {Question} question
 */
async function answer(terminal, { says, shows, enter }) {
  const form = () => terminal.screen().match(FORM)?.groups?.form ?? "";
  await terminal.until(`"${says}"`, () => form().replace(/\s+/g, " ").includes(says));
  terminal.capture();
  if (shows && !form().includes(shows)) assert.match(form(), /… \(\+\d+ more lines\)/, "the host must say that it has cut the message");

  const left = new Map(Object.entries(enter));
  for (let field; (field = form().match(/❯ (?<title>.+?)\*?: +(?<value>.*)/)?.groups); ) {
    const value = left.get(field.title);
    left.delete(field.title);
    if (typeof value === "string" && field.value.startsWith("▸")) {
      await terminal.press("Right");
      const options = form().match(/[◯◉] .*/g) ?? [];
      // It writes a label that has quotes as a JSON string.
      const wanted = options.findIndex((option) => [value, JSON.stringify(value)].includes(option.slice(2)));
      assert.ok(wanted >= 0, `no option "${value}" in\n${form()}`);
      await terminal.press(...Array(wanted).fill("Down"), "Space");
    } else if (typeof value === "string") {
      await terminal.press("C-e", "C-u");
      await terminal.type(value);
    } else if (typeof value === "object") {
      await terminal.press("C-e", ...Array(afterWord(value)).fill("Left"), ...Array(value.word.length).fill("BSpace"));
      await terminal.type(value.to);
    } else if (value === true) {
      await terminal.press("Space");
    }
    await terminal.confirm(form);
  }
  assert.deepEqual([...left.keys()], [], "the form has no such fields");
  await terminal.confirm(form);
}
