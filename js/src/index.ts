export type { Cell, Metric, Place } from "./arguments.js";
export * from "./run.js";
export * from "./terrain.js";
export type { FileContent, LeapgridError, Progress } from "./types.js";
