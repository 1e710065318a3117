// Paths of files in the page, which always have / between their parts.

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

export function extension(path: string): string {
  return /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}

export function stem(path: string): string {
  return baseName(path).replace(/\.[^.]*$/, "");
}

/** `path` as it is written from within `folder`. */
export function relativeTo(folder: string, path: string): string {
  const from = folder ? folder.split("/") : [];
  const to = path.split("/");
  while (from.length > 0 && from[0] === to[0]) {
    from.shift();
    to.shift();
  }
  return [...from.map(() => ".."), ...to].join("/");
}

/** The extensions of jobs and maps. Of several files, the one that comes first here is opened. */
export const MAPS = "toml world ldtk tmx tmj tif tiff asc map yaml txt png pgm pbm ppm".split(" ");
/** Those that are sometimes a map, but more often serve one. */
export const TABLES = ["csv", "tsv", "json"];
export const VECTORS = ["geojson", "shp", "gpkg"];
/** Those that are read only because another file names them, or lies beside them. */
export const COMPANIONS = [
  ..."tsx tsj tx tj ldtkl tiled-project scen".split(" "),
  ..."xml prj dbf shx cpg msk tfw tifw tiffw pgw pngw wld".split(" "),
];
