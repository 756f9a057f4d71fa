// Saves each screen of the view, light and dark, narrow and wide.
// Usage: BINARIES=DIRECTORY node screenshots.mjs DIRECTORY

import path from "node:path";

import { browser, card, page } from "./carriers.mjs";
import { approvePrice, fillSettings, heading, press } from "./person.mjs";

for (const [name, carrier] of Object.entries({ page, card })) {
  for (const theme of /** @type {const} */ (["light", "dark"])) {
    const width = (name === "page") === (theme === "light") ? 760 : 320;
    /** @type {(shown: import("./carriers.mjs").Shown, screen: string) => Promise<unknown>} */
    const save = async ({ tab }, screen) => {
      // A card tells its host its new height a moment after it has changed.
      await tab.waitForTimeout(300);
      // Chromium does not paint the part of a sandboxed frame that is out of sight.
      await tab.setViewportSize({ width, height: await tab.evaluate(() => document.documentElement.offsetHeight) });
      await tab.mouse.move(0, 0);
      return tab.screenshot({ path: path.join(process.argv[2], `${name}-${theme}-${screen}.png`), animations: "disabled" });
    };

    const project = await carrier("example-projects", "create_project", { name: "blog" }, { theme, width });
    await fillSettings(project.view, "80");
    await press(project.view, "Continue");
    await project.view.getByText("but got").waitFor();
    await save(project, "fault");
    await project.view.getByLabel("Port").fill("8080");
    await press(project.view, "Continue");
    await heading(project.view, "Create blog");
    await save(project, "approval");
    await approvePrice(project.view);
    await heading(project.view, "Done");
    await save(project, "result");
    await project.close();

    const job = await carrier("example-view", "add_job", {}, { theme, width });
    await job.view.getByRole("radio", { name: "Push" }).check();
    for (const list of ["Environment", "Notify", "Notify", "Steps"]) await press(job.view, `Add to ${list}`);
    await job.view.getByRole("switch", { name: "Fallback" }).check();
    await save(job, "form");
    await job.close();
  }
}
await browser.close();
