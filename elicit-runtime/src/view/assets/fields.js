// Lays out a whole nested value, and reads it back under the keys that the server's forms use.

import { button, capitalized, element, focusFirst, newId, prose } from "./dom.js";
import { pickMany, pickOne, textBox, toggle } from "./inputs.js";

/**
 * One part of a value, as outline.rs describes it.
 * @typedef {object} Part
 * @property {string} kind
 * @property {string} name
 * @property {string} title
 * @property {string} [help]
 * @property {boolean} [flatten]
 * @property {boolean} [secret]
 * @property {boolean} [required]
 * @property {boolean} [nullable]
 * @property {boolean} [multiline]
 * @property {string} [range]
 * @property {string} [format]
 * @property {number} [min]
 * @property {number} [max]
 * @property {import("./inputs.js").Choice[]} [choices]
 * @property {Answers} [initial]
 * @property {number} [inside] Where the table lists the parts inside this one.
 */
/** @typedef {Record<string, unknown>} Answers */
/** @typedef {{ key: string, prefix: string }} Position */
/** @typedef {{ table: Part[][], label: string, secret?: boolean, bare?: boolean, start?: Position & { answers: Answers } }} Place */
/** @typedef {(key: string, answer: unknown, mark: (fault?: string) => HTMLElement) => void} Visitor */
/** @typedef {{ node: HTMLElement, visit: (at: Position, visitor: Visitor) => void }} Widget */
/** @typedef {(at: Position) => Position} Step */

/** @type {(key: string) => Position} */
const under = (key) => ({ key, prefix: `${key}.` });
/** @type {(part: Part) => Step} */
const toMember = ({ name, flatten }) => (at) => (flatten ? { ...at, key: at.prefix + name } : under(at.prefix + name));
/** @type {(index: number | string) => Step} */
const toItem = (index) => (at) => under(`${at.key}.${index}`);
/** @type {(suffix: string) => Step} */
const toContent = (suffix) => (at) => ({ key: at.key + suffix, prefix: `${at.key}.` });

/** @type {(place: Place, step: Step, changes?: Partial<Place>) => Place} */
const inward = (place, step, changes) => ({
  ...place,
  bare: false,
  start: place.start && { ...place.start, ...step(place.start) },
  ...changes,
});

/** @param {Place} place */
const initialAt = ({ start }) => (start && Object.hasOwn(start.answers, start.key) ? start.answers[start.key] : undefined);

/** @type {(part: Part, place: Place) => Part[]} */
const partsOf = (part, place) => place.table[part.inside ?? -1] ?? [];

/**
 * @param {Part} part
 * @param {Place} outer
 * @returns {Widget}
 */
export function widget(part, outer) {
  const own = part.initial && { key: part.name, prefix: "", answers: part.initial };
  const place = { ...outer, secret: outer.secret || part.secret, start: outer.start ?? own };
  const initial = initialAt(place);
  const yesOrNo = [{ value: "true", label: "Yes" }, { value: "false", label: "No" }];
  switch (part.kind) {
    case "unit":
    case "struct":
    case "tuple":
    case "array":
      return record(part, place);
    case "list":
    case "map":
      return rows(part, place);
    case "option":
    case "enum":
      return branches(part, place);
    case "choice":
      return field(part, place, pickOne(part.choices ?? [], initial, part.nullable));
    case "choices":
      return field(part, place, pickMany(part.choices ?? [], initial));
    case "boolean":
      // A switch always stands somewhere, which would answer for the person.
      return field(part, place, initial == null || part.nullable ? pickOne(yesOrNo, initial, part.nullable) : toggle(initial));
    default:
      return field(part, place, textBox(part, initial, Boolean(place.secret)));
  }
}

/**
 * The help and the fault that describe a control or a group.
 * @param {Part} part
 * @param {() => HTMLElement} described
 */
function notes(part, described) {
  const help = element("p", { class: "help", id: newId(), hidden: !part.help }, prose(part.help ?? ""));
  const fault = element("p", { class: "fault", id: newId(), hidden: true });
  const mark = (/** @type {string | undefined} */ reason) => {
    const target = described();
    fault.hidden = !reason;
    fault.replaceChildren(prose(capitalized(reason ?? "")));
    target.setAttribute("aria-describedby", `${fault.id} ${help.id}`);
    if (target.tagName !== "FIELDSET") target.ariaInvalid = String(Boolean(reason));
    return fault.parentElement ?? fault;
  };
  mark(undefined);
  return { help, fault, mark };
}

/**
 * @param {Part} part
 * @param {Place} place
 * @param {import("./inputs.js").Control} control
 * @returns {Widget}
 */
function field(part, place, control) {
  const asides = [part.nullable && "optional", part.range].filter(Boolean).join(", ");
  const aside = asides && element("span", { class: "aside" }, ` (${asides})`);
  if (place.bare && !part.help) part = { ...part, help: capitalized(asides) };
  const style = place.bare ? "unseen" : "label";
  const label = element(control.grouped ? "legend" : "label", { class: style, for: control.node.id }, place.label, aside);
  const isSwitch = control.node.role === "switch";
  const wide = control.grouped || isSwitch;
  const node = element(control.grouped ? "fieldset" : "div", { class: `field${wide ? " wide" : ""}${isSwitch ? " switch" : ""}` });
  const { help, fault, mark } = notes(part, () => (control.grouped ? node : control.node));
  node.append(label, control.node, fault, help);
  return { node, visit: (at, visitor) => visitor(at.key, control.read(), mark) };
}

/**
 * @param {Part} part
 * @param {Place} place
 * @param {HTMLElement[]} content
 */
function group(part, place, ...content) {
  const legend = !place.bare && element("legend", { class: "heading" }, place.label);
  const node = element(legend ? "fieldset" : "div", { class: legend ? "group wide" : "wide" }, legend);
  const { help, fault, mark } = notes(part, () => node);
  node.append(help, fault, ...content);
  return { node, mark };
}

/** @type {(part: Part, place: Place) => Widget} */
function record(part, place) {
  const parts = partsOf(part, place);
  const members = (part.kind === "array" ? Array(part.min).fill(parts[0]) : parts).map((member, index) => {
    const named = part.kind === "struct";
    const step = named ? toMember(member) : toItem(index);
    const label = member.title || `${place.label} ${index + 1}`;
    const bare = member.flatten && member.kind === "struct";
    return { step, ...widget(member, inward(place, step, { label, bare })) };
  });
  const { node, mark } = group(part, place, element("div", { class: "grid" }, ...members.map(({ node }) => node)));
  node.hidden = !members.length;
  return {
    node,
    visit(at, visitor) {
      visitor(at.key, undefined, mark);
      for (const member of members) member.visit(member.step(at), visitor);
    },
  };
}

/**
 * A switch or a choice of variant, with the fields of the branch that it selects.
 * @type {(part: Part, place: Place) => Widget}
 */
function branches(part, place) {
  const parts = partsOf(part, place);
  const isOption = part.kind === "option";
  const initial = initialAt(place);
  const choices = parts.map(({ name, title, help }) => ({ value: name, label: title, help }));
  const control = isOption ? toggle(initial) : pickOne(choices, initial);
  const selector = field(part, { ...place, bare: place.bare && !isOption }, control);
  const panel = element("div", { class: "panel" });
  /** Branches are built when first selected, since a type may hold itself, and keep what was typed. */
  const built = new Map();
  const selected = () => {
    const answer = control.read();
    const branch = isOption ? answer && parts[0] : parts.find(({ name }) => name === answer);
    if (!branch) return undefined;
    if (!built.has(branch)) {
      const { name, kind, title } = /** @type {Part} */ (branch);
      const content = isOption ? parts[0] : partsOf(/** @type {Part} */ (branch), place)[0];
      const spreads = ["struct", "tuple", "array"].includes(content.kind);
      const step = toContent(isOption ? (spreads ? "" : ".value") : kind === "newtype" ? ".0" : "");
      const inner = inward(place, step, { label: isOption ? place.label : title, bare: true });
      if (initial !== (isOption || name)) inner.start = undefined;
      built.set(branch, { step, ...widget(content, inner) });
    }
    return /** @type {Widget & { step: Step }} */ (built.get(branch));
  };
  const show = () => {
    const branch = selected();
    panel.hidden = !branch || branch.node.hidden;
    panel.replaceChildren(branch?.node ?? "");
  };
  control.node.addEventListener("change", show);
  show();
  return {
    node: element("div", { class: `wide${isOption && !place.bare ? " group option" : ""}` }, selector.node, panel),
    visit(at, visitor) {
      const branch = selected();
      branch?.visit(branch.step(at), visitor);
      selector.visit(at, visitor);
    },
  };
}

/** @type {(part: Part, place: Place) => Widget} */
function rows(part, place) {
  const [first, second] = partsOf(part, place);
  const { min = 0, max = Infinity } = part;
  const list = element("ol", { class: "rows" });
  /** @type {(Widget & { remove: HTMLButtonElement })[]} */
  const items = [];

  const renumber = () => {
    items.forEach(({ node, remove }, index) => {
      node.ariaLabel = `${place.label} ${index + 1}`;
      remove.ariaLabel = `Remove ${node.ariaLabel}`;
      remove.disabled = items.length <= min;
    });
    add.disabled = items.length >= max;
  };
  const append = (/** @type {Place} */ at) => {
    const entry = (/** @type {Part} */ side) => widget(side, inward(at, toItem(side.name), { label: side.title }));
    const sides = second ? [entry(first), entry(second)] : [widget(first, { ...at, bare: true })];
    const remove = button("Remove", "remove", () => {
      items.splice(items.indexOf(item), 1);
      item.node.parentElement?.remove();
      renumber();
      add.focus({ preventScroll: true });
    });
    const grid = element("div", { class: "grid" }, ...sides.map(({ node }) => node));
    /** @type {(typeof items)[number]} */
    const item = {
      node: element("div", { class: "row", role: "group" }, grid, remove),
      remove,
      visit: (at, visitor) => sides.forEach((side, index) => side.visit(second ? toItem([first, second][index].name)(at) : at, visitor)),
    };
    items.push(item);
    list.append(element("li", {}, item.node));
    return item.node;
  };
  const add = button("Add", "add", () => {
    const row = append({ ...place, start: undefined });
    renumber();
    focusFirst(row);
  });
  add.ariaLabel = `Add to ${place.label}`;

  const count = Number(initialAt(place) ?? 0);
  for (let index = 0; index < Math.max(count, min); index++) {
    append(index < count ? inward(place, toItem(index)) : { ...place, start: undefined });
  }
  renumber();
  const { node, mark } = group(part, place, list, add);
  return {
    node,
    visit(at, visitor) {
      visitor(at.key, items.length, mark);
      items.forEach((item, index) => item.visit(toItem(index)(at), visitor));
    },
  };
}
