// What a person does in the view, in the projects example.

/** @typedef {import("playwright-core").Page | import("playwright-core").FrameLocator} View */

/**
 * @param {View} view
 * @param {string} name
 */
export const press = (view, name) => view.getByRole("button", { name, exact: true }).click();

/**
 * @param {View} view
 * @param {string} name
 */
export const heading = (view, name) => view.getByRole("heading", { name }).waitFor();

/**
 * Fills in the nested settings of `create_project`, all on one screen.
 * @param {View} view
 * @param {string} port
 */
export async function fillSettings(view, port) {
  await heading(view, "How should blog run?");
  await view.getByLabel("Host").fill("blog");
  await view.getByLabel("Pro, $25 a month").check();
  await view.getByRole("switch", { name: "Backup" }).check();
  await press(view, "Add to Routes");
  await view.getByLabel("Path").fill("/api");
  await view.getByLabel("Port").fill(port);
}

/** @param {View} view */
export async function approvePrice(view) {
  await heading(view, "Create blog for $28.00 a month?");
  await press(view, "Approve");
}
