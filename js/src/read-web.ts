/** A module's bytes in a browser, which compiles them as they arrive. */
export function read(url: URL): Promise<Response | BufferSource> {
  return fetch(url);
}
