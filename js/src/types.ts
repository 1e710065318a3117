// The types that `run` and `Session` share.

/** A string is taken as UTF-8. */
export type FileContent = Uint8Array | ArrayBuffer | string;

/** Told what is going on, such as `reading`, and how far it is. `total` is 0 if that is unknown. */
export type Progress = (activity: string, done: number, total: number) => void;

/** What a job or a session throws. */
export interface LeapgridError extends Error {
  /** The option at fault, as a job file spells it, if one is known to be. */
  option?: string;
  /** The path of a file that is needed and was not given. */
  missingFile?: string;
}
