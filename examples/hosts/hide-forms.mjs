// Runs a stdio server, and keeps from it that its client has forms.
// Usage: node hide-forms.mjs COMMAND [ARGUMENT...]

import { spawn } from "node:child_process";
import readline from "node:readline";

const server = spawn(process.argv[2], process.argv.slice(3), { stdio: ["pipe", "inherit", "inherit"] });
for await (const line of readline.createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  delete message.params?.capabilities?.elicitation;
  delete message.params?._meta?.["io.modelcontextprotocol/clientCapabilities"]?.elicitation;
  server.stdin.write(`${JSON.stringify(message)}\n`);
}
server.stdin.end();
