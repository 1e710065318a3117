// Gets files, with their paths, from a drop or from a file input.

import type { Files } from "../engine/client";
import { COMPANIONS, extension, MAPS, TABLES, VECTORS } from "./paths";

const READABLE = new Set([...MAPS, ...TABLES, ...VECTORS, ...COMPANIONS]);

function isHidden(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

/** A game's folder also holds sound, code and history, which are left where they are. */
function isWorthTaking(path: string): boolean {
  return READABLE.has(extension(path)) && !path.split("/").slice(1).some(isHidden);
}

export function fromInput(list: FileList): Files {
  const inFolder = (file: File) => file.webkitRelativePath;
  const files = [...list].filter((file) => !inFolder(file) || isWorthTaking(inFolder(file)));
  return new Map(files.map((file) => [inFolder(file) || file.name, file]));
}

async function collect(entry: FileSystemEntry, files: Map<string, Blob>): Promise<void> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile && isWorthTaking(path)) {
    const file = entry as FileSystemFileEntry;
    files.set(path, await new Promise<File>((resolve, reject) => file.file(resolve, reject)));
  } else if (entry.isDirectory) {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () =>
      new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await next(); some.length > 0; some = await next()) {
      for (const inner of some.filter(({ name }) => !isHidden(name))) await collect(inner, files);
    }
  }
}

export async function fromDrop(drop: DataTransfer): Promise<Files> {
  const files = new Map<string, Blob>();
  const folders = [];
  // The items can be read only until the first `await`.
  for (const item of drop.items) {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) folders.push(entry);
    else if (file) files.set(file.name, file);
  }
  for (const folder of folders) await collect(folder, files);
  return files;
}
