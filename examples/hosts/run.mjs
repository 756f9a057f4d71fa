// Installs hosts, and plays the scenario in each, cut off from the network and from the user's files.
// Usage: node run.mjs BINARIES DIRECTORY HOST...

import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { HOSTS, driverOf } from "./host.mjs";

const [binaries, directory] = process.argv.slice(2, 4).map((it) => path.resolve(it));
const named = process.argv.slice(4).flatMap((name) => (name === "all" ? HOSTS : name));
const unknown = named.find((name) => !HOSTS.includes(name));
if (unknown) {
  console.error(`There is no host "${unknown}". Name any of ${HOSTS.join(", ")}, or all.`);
  process.exit(2);
}

// Loopback is the only network, and whatever a host leaves running ends with its namespace.
const NAMESPACES = ["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"];
const WITH_LOOPBACK = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

for (const name of named) {
  const { release } = await driverOf(name);
  const installed = release ? path.join(directory, "installed", name) : import.meta.dirname;
  if (release) {
    const quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel", "error"];
    execFileSync("npm", ["install", ...quietly, "--save-exact", "--prefix", installed, release], { stdio: "inherit" });
  }

  const screens = path.join(directory, name);
  fs.rmSync(screens, { recursive: true, force: true });
  fs.mkdirSync(screens, { recursive: true });
  // Outside the checkout, where a host would find the repository's own settings.
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "host-"));
  const packages = path.join(installed, "node_modules");
  const programs = [path.join(packages, ".bin"), path.dirname(process.execPath), "/usr/bin", "/usr/sbin"];
  const env = ["env", "-i", `PATH=${programs.join(":")}`, `HOME=${home}`, "LANG=C.UTF-8", "DO_NOT_TRACK=1"];
  const play = ["node", path.join(import.meta.dirname, "play.mjs"), name, packages, path.join(binaries, "example-projects"), screens];
  const { status, error } = spawnSync("unshare", [...NAMESPACES, ...env, ...WITH_LOOPBACK, ...play], { cwd: home, stdio: "inherit" });
  fs.rmSync(home, { recursive: true, force: true });
  if (error) throw error;

  console.log(`${status === 0 ? "ok" : "FAILED"}  ${name}: its screens are in ${screens}`);
  if (status !== 0) process.exitCode = 1;
}
