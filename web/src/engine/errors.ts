import type { TransferHandler } from "comlink";
import type { LeapgridError } from "leapgrid/session";

/** Thrown by a call whose worker was stopped. */
export class Stopped extends Error {}

/** Makes an error keep its own fields on the way from the worker, which Comlink would drop. */
export function carryErrors(handlers: Map<string, TransferHandler<unknown, unknown>>): void {
  const usual = handlers.get("throw") as TransferHandler<unknown, unknown>;
  handlers.set("throw", {
    canHandle: usual.canHandle,
    serialize(thrown) {
      const { name, message, option, missingFile } = (thrown as { value: LeapgridError }).value;
      return [{ name, message, option, missingFile }, []];
    },
    deserialize(fields) {
      throw Object.assign(new Error(), fields);
    },
  });
}
