// Stands in for the system's browser launcher, and hands over the URL of each file that it is given.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

/** A server uses it once `directory` comes first on its PATH. */
export function launcher() {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), "launcher-"));
  const file = path.join(directory, "address");
  const script = `#!/bin/sh\nprintf %s "$1" >"${file}.new" && mv "${file}.new" "${file}"\n`;
  fs.writeFileSync(path.join(directory, "xdg-open"), script, { mode: 0o755 });
  process.once("exit", () => fs.rmSync(directory, { recursive: true, force: true }));
  return {
    directory,
    async next() {
      for (let tries = 0; !fs.existsSync(file); tries++) {
        if (tries > 1200) throw new Error("the server opened no page");
        await setTimeout(50);
      }
      const argument = fs.readFileSync(file, "utf8");
      fs.rmSync(file);
      // Anyone can read a command line, so it must name a file that only its owner can read.
      assert.equal(fs.statSync(argument).mode & 0o777, 0o600);
      return pathToFileURL(argument).href;
    },
  };
}
