// Gets files, with their paths, from a drop or from a file input.

import type { Files } from "../engine/client";
import { baseName, COMPANIONS, extension, folderOf, MAPS, TABLES, VECTORS } from "./paths";

const READABLE = new Set([...MAPS, ...TABLES, ...VECTORS, ...COMPANIONS]);

function isHidden(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

/**
 * The files of a folder that leapgrid reads, with any that may be a map's sidecar. A game's folder
 * also holds sound, code and history, which are left where they are.
 */
function worthTaking<T>(found: [path: string, file: T][]): [string, T][] {
  const bare = (path: string) => `${folderOf(path)}/${baseName(path).split(".")[0]}`;
  const visible = found.filter(([path]) => !path.split("/").slice(1).some(isHidden));
  const maps = visible.filter(([path]) => MAPS.includes(extension(path)));
  const stems = new Set(maps.map(([path]) => bare(path)));
  // A raster's pyramids are large, and never read.
  const isSidecar = (path: string) => stems.has(bare(path)) && extension(path) !== "ovr";
  return visible.filter(([path]) => READABLE.has(extension(path)) || isSidecar(path));
}

export function fromInput(list: FileList): Files {
  const files = [...list].map((file): [string, File] => [
    file.webkitRelativePath || file.name,
    file,
  ]);
  return new Map(list[0]?.webkitRelativePath ? worthTaking(files) : files);
}

async function collect(
  entry: FileSystemEntry,
  found: [string, FileSystemFileEntry][],
): Promise<void> {
  if (entry.isFile) {
    found.push([entry.fullPath.slice(1), entry as FileSystemFileEntry]);
  } else if (entry.isDirectory) {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () =>
      new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await next(); some.length > 0; some = await next()) {
      for (const inner of some.filter(({ name }) => !isHidden(name))) await collect(inner, found);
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
  const found: [string, FileSystemFileEntry][] = [];
  for (const folder of folders) await collect(folder, found);
  for (const [path, entry] of worthTaking(found)) {
    files.set(path, await new Promise<File>((resolve, reject) => entry.file(resolve, reject)));
  }
  return files;
}
