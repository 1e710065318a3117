import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vite";

/** The browser itself then refuses any request to another host. */
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; " +
  "object-src 'none'; base-uri 'none'; form-action 'none'";

/** It is left out of the development server, which needs inline styles. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY } },
  ],
};

const LICENCES = "licences.txt";

/** Vite lists the licences of the packages that it bundles, and this adds leapgrid's own. */
const ownLicences: Plugin = {
  name: "own-licences",
  writeBundle({ dir = "dist" }) {
    for (const name of ["NOTICE", "LICENSE-MIT", "LICENSE-APACHE"]) {
      const text = readFileSync(new URL(`../${name}`, import.meta.url), "utf8");
      appendFileSync(join(dir, LICENCES), `\n## leapgrid: ${name}\n\n${text}`);
    }
  },
};

export default defineConfig({
  // Relative paths let the folder be published anywhere.
  base: "./",
  build: { assetsInlineLimit: 0, license: { fileName: LICENCES } },
  worker: { format: "es" },
  plugins: [contentSecurityPolicy, ownLicences],
});
