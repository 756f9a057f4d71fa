// The controls that each take one answer.

import { element, newId } from "./dom.js";

/** @typedef {import("./fields.js").Part} Part */
/** @typedef {{ value: string, label: string, help?: string }} Choice */
/** @typedef {{ node: HTMLElement, read: () => unknown, grouped?: boolean }} Control */

/**
 * @param {Part} part
 * @param {unknown} initial
 * @param {boolean} secret
 * @returns {Control}
 */
export function textBox(part, initial, secret) {
  let exact = initial == null ? null : String(initial);
  const isDate = part.format === "date" && !secret;
  const keyboard = { email: "email", uri: "url" }[part.format ?? ""];
  const unsigned = part.kind === "integer" && part.min !== undefined && part.min >= 0;
  const attributes = {
    id: newId(),
    inputmode: unsigned ? "numeric" : keyboard,
    autocomplete: secret ? "new-password" : "off",
    autocapitalize: "off",
    spellcheck: "false",
    "aria-required": part.required && "true",
  };
  const area = () => element("textarea", { ...attributes, rows: "4" });
  const type = secret ? "password" : isDate ? "date" : "text";
  const long = !secret && (part.multiline || /[\r\n]/.test(exact ?? ""));
  let box = long ? area() : element("input", { ...attributes, type });
  box.value = exact ?? "";
  // A control rewrites line breaks, so its text is read only once it has been edited.
  let shown = box.value;

  box.onpaste = (event) => {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (box.type === "textarea" || !["string", "text"].includes(part.kind) || !/\n/.test(pasted.trim())) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = box;
    exact = value.slice(0, selectionStart ?? 0) + pasted + value.slice(selectionEnd ?? 0);
    if (!secret) {
      const wider = area();
      box.replaceWith(wider);
      (box = wider).focus();
    }
    box.value = exact;
    shown = box.value;
  };
  return {
    get node() {
      return box;
    },
    read() {
      if (box.validity.badInput) return "an unfinished date";
      if (box.value === shown) return exact;
      // Only a string can be empty. Any other empty box holds no answer.
      return box.value.trim() || (part.kind === "string" && !part.nullable) || (secret && box.value) ? box.value : null;
    },
  };
}

/**
 * @param {"radio" | "checkbox"} type
 * @param {Choice[]} choices
 * @param {unknown[]} ticked
 */
function tiles(type, choices, ticked) {
  const name = newId();
  const boxes = choices.map(({ value }) => element("input", { type, name, checked: ticked.includes(value) }));
  const tile = (/** @type {Choice} */ { label, help }, /** @type {number} */ index) =>
    element("label", { class: "tile" }, boxes[index], element("span", {}, label, help && element("small", {}, help)));
  const node = element("div", { class: "tiles" }, ...choices.map(tile));
  return { node, values: () => choices.filter((_, index) => boxes[index].checked).map(({ value }) => value) };
}

/**
 * @param {Choice[]} offered
 * @param {unknown} initial
 * @param {boolean} [nullable]
 * @returns {Control}
 */
export function pickOne(offered, initial, nullable) {
  const none = { value: "", label: "Not set" };
  const chosen = initial == null ? (nullable ? "" : null) : String(initial);
  const answer = (/** @type {string=} */ picked) => offered.find(({ value }) => value === picked)?.value ?? null;
  const choices = nullable ? [...offered, none] : offered;
  if (choices.length <= 5) {
    const { node, values } = tiles("radio", choices, [chosen]);
    return { node, grouped: true, read: () => answer(values()[0]) };
  }
  const options = nullable || chosen === null ? [{ ...none, label: nullable ? none.label : "Choose…" }, ...offered] : offered;
  const node = element("select", { id: newId() });
  for (const { value, label } of options) node.add(new Option(label, value, false, value === chosen));
  return { node, read: () => answer(node.value) };
}

/**
 * @param {Choice[]} choices
 * @param {unknown} initial
 * @returns {Control}
 */
export function pickMany(choices, initial) {
  const { node, values } = tiles("checkbox", choices, Array.isArray(initial) ? initial : []);
  return { node, grouped: true, read: values };
}

/**
 * @param {unknown} initial
 * @returns {Control}
 */
export function toggle(initial) {
  const node = element("input", { id: newId(), type: "checkbox", role: "switch", checked: initial === true });
  return { node, read: () => node.checked };
}
