// Plays the scenario in one host. run.mjs starts this, inside the host's namespaces.
// Usage: node play.mjs HOST PACKAGES SERVER SCREENS

import assert from "node:assert/strict";
import path from "node:path";

import { driverOf } from "./host.mjs";
import { withPages } from "./pages.mjs";
import { WITH_FORMS, WITHOUT_FORMS } from "./scenario.mjs";

const [name, packages, command, screens] = process.argv.slice(2);
const driver = await driverOf(name);
/** @type {typeof driver.open} */
const open = driver.lacksForms && !driver.showsCards ? (setup) => withPages(driver.open, setup) : driver.open;

for (const variant of driver.variants ?? ["stdio"]) {
  let [count, doing] = [0, "start"];
  const session = await open({
    variant,
    packages,
    server: { command, args: ["stdio"] },
    nextScreen: (extension) => path.join(screens, `${variant}-${String(++count).padStart(2, "0")}-${doing}.${extension}`),
  });
  try {
    for (const { tool, args, questions, gives } of driver.lacksForms ? WITHOUT_FORMS : WITH_FORMS) {
      doing = tool;
      await session.call(tool, args);
      for (const question of questions) await session.answer(question);
      const result = await session.result();
      // Some hosts indent a result's JSON.
      for (const part of gives) assert.ok(dense(result).includes(dense(part)), `${tool}: no ${part} in ${result}`);
      await session.capture();
      console.log(`ok  ${name}  ${variant}  ${tool}, after ${questions.length} questions`);
    }
  } catch (error) {
    doing = "failure";
    await session.capture();
    throw error;
  } finally {
    await session.close();
  }
}

/** @param {string} text */
function dense(text) {
  return text.replace(/\s/g, "");
}
