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

export default defineConfig({
  // Relative paths let the folder be published anywhere.
  base: "./",
  build: { assetsInlineLimit: 0 },
  worker: { format: "es" },
  plugins: [contentSecurityPolicy],
});
