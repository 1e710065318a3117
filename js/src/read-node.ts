import { readFile } from "node:fs/promises";

/** A module's bytes under Node, whose `fetch` reads no files. */
export function read(url: URL): Promise<Response | BufferSource> {
  return readFile(url);
}
