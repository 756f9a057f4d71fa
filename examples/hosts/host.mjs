// What the driver of a host offers. Each file in drivers/ is one.

import fs from "node:fs";
import path from "node:path";

/**
 * @typedef {object} Driver
 * @property {string} [release] The npm package and version to install, unless package.json has it.
 * @property {string[]} [variants] The ways to start the host, such as its protocol eras.
 * @property {boolean} [lacksForms] Whether the host declares no forms.
 * @property {boolean} [showsCards] Whether it shows cards instead. If not, the server opens pages.
 * @property {(setup: Setup) => Promise<Session>} open Starts the host, with the server connected.
 *
 * @typedef {object} Setup
 * @property {string} variant
 * @property {string} packages The `node_modules` that the host is in. Its programs are on the PATH.
 * @property {{ command: string, args: string[] }} server To be run over stdio, under the name `projects`.
 * @property {(extension: string) => string} nextScreen The path at which to save a screen.
 *
 * @typedef {object} Session
 * @property {(tool: string, args: Record<string, string>) => Promise<void>} call Starts a call.
 * @property {(question: Question) => Promise<void>} answer Waits for the question, and answers as a person would.
 * @property {() => Promise<string>} result Waits for the call's end, and gives what the model gets.
 * @property {() => Promise<void>} capture Saves the screen.
 * @property {() => Promise<void>} close
 *
 * @typedef {object} Question
 * @property {string} says A part of its message.
 * @property {Record<string, string | boolean>} enter By a field's title: a text, an option's label or a
 *   boolean. The other fields are accepted as they are shown.
 * @property {(view: any) => Promise<void>} [inView] Answers it in a card or on a page instead.
 */

export const HOSTS = fs.readdirSync(path.join(import.meta.dirname, "drivers")).map((file) => path.parse(file).name);

/** How long a host may take over any one thing, in milliseconds. */
export const PATIENCE = 60_000;

/**
 * @param {string} name
 * @returns {Promise<Driver>}
 */
export function driverOf(name) {
  return import(`./drivers/${name}.mjs`);
}
