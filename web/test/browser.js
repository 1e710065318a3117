// Serves the built page, and drives it in Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { preview } from "vite";
import { launch, root } from "../../js/test/support.js";

export async function serve() {
  const server = await preview({ root: `${root}web`, preview: { host: "127.0.0.1", port: 0 } });
  const browser = await launch();
  const url = server.resolvedUrls.local[0];
  return {
    /** A first visit, with nothing saved. */
    async visit(options) {
      const viewport = { width: 1440, height: 860 };
      const context = await browser.newContext({ viewport, ...options });
      context.setDefaultTimeout(60_000);
      const user = new User(await context.newPage());
      context.on("request", (request) => {
        const isOwn = [url, "data:", "blob:"].some((start) => request.url().startsWith(start));
        if (!isOwn || request.method() !== "GET")
          user.faults.push(`a request for ${request.url()}`);
      });
      await user.page.goto(url);
      await user.settled();
      return user;
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}

/** What a user does. Each step waits until the page has caught up. */
class User {
  faults = [];

  constructor(page) {
    this.page = page;
    page.on("pageerror", (error) => this.faults.push(error.stack));
    page.on("console", (line) => line.type() === "error" && this.faults.push(line.text()));
  }

  async settled() {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.waitForSelector('main[aria-busy="false"]');
  }

  async leave() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }

  async press(name) {
    const scope = this.page.locator("dialog[open], body:not(:has(dialog[open]))");
    await scope.getByRole("button", { name, exact: true }).first().click();
    await this.settled();
  }

  async choose(name, value) {
    await this.page.getByRole("combobox", { name, exact: true }).selectOption(value);
    await this.settled();
  }

  /** Gives something that the map holds a part to play, from its menu. */
  async use(thing, role) {
    await this.press(`Use ${thing} as`);
    await this.page.getByRole("menuitem", { name: role, exact: true }).click();
    await this.settled();
  }

  /** Opens the page again in another tab of the same browser. */
  async anotherTab() {
    const other = new User(await this.page.context().newPage());
    other.faults = this.faults;
    await other.page.goto(this.page.url());
    await other.settled();
    return other;
  }

  /** Types the value of an option, wherever in the form it is. */
  async type(option, text) {
    const input = this.page.locator(`#option-${option}`);
    if (!(await input.isVisible())) {
      await this.page.locator("details", { has: input }).locator("summary").click();
    }
    await input.fill(text);
    await input.press("Enter");
    await this.settled();
  }

  /** Opens paths, or with `button` "Open a folder" the path of one folder. */
  async open(paths, button = "Open files") {
    const chooser = this.page.waitForEvent("filechooser");
    await this.page.getByRole("button", { name: button }).click();
    await (await chooser).setFiles(paths);
    await this.settled();
  }

  /** Drops files, given as their names and contents. */
  async drop(files) {
    const encoded = Object.entries(files).map(([name, content]) => {
      return [name, Buffer.from(content).toString("base64")];
    });
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of files) {
        dataTransfer.items.add(
          new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name),
        );
      }
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, encoded);
    await this.settled();
  }

  /** The pixel of a cell, while the whole of a map of `rows` by `cols` is shown. */
  async pixel([row, col], [rows, cols]) {
    const { x, y, width, height } = await this.page.locator(".viewport").boundingBox();
    const zoom = Math.min((width - 32) / cols, (height - 32) / rows, 48);
    const along = (start, side, cell, cells) => start + side / 2 + (cell + 0.5 - cells / 2) * zoom;
    return [along(x, width, col, cols), along(y, height, row, rows)];
  }

  /** Clicks one cell, or drags through several. */
  async stroke(cells, size) {
    for (const [at, cell] of cells.entries()) {
      await this.page.mouse.move(...(await this.pixel(cell, size)));
      if (at === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
    await this.settled();
  }

  text(selector) {
    return this.page.locator(selector).innerText();
  }

  /** The bytes of one of the answer's downloads. */
  async download(name) {
    await this.press("Download…");
    const started = this.page.waitForEvent("download");
    await this.press(name);
    return readFileSync(await (await started).path());
  }

  /** The command and the job that the page offers. */
  async forCi() {
    await this.press("Command or job…");
    await this.page.waitForSelector("dialog[open]");
    const [command, job] = await this.page.locator(".copyable").allTextContents();
    await this.press("Close");
    return { command, job };
  }
}
