// The layers of a picture, made ready for the screen.

import type { Cells, Layers } from "leapgrid/session";

export interface Picture extends Omit<Layers, "marks"> {
  /** The cells' dots. */
  bitmap?: ImageBitmap;
  /** As an image, SVG can run no script and load nothing. */
  marks: HTMLImageElement;
}

export function svgUrl(svg: string): string {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function bitmapOf({ colours, width }: Cells): Promise<ImageBitmap> {
  const pixels = new Uint8ClampedArray((colours.length / 3) * 4).fill(255);
  for (let from = 0, to = 0; from < colours.length; from += 3, to += 4) {
    pixels[to] = colours[from] as number;
    pixels[to + 1] = colours[from + 1] as number;
    pixels[to + 2] = colours[from + 2] as number;
  }
  return createImageBitmap(new ImageData(pixels, width));
}

/** Both images are decoded first, so that the screen never shows one without the other. */
export async function pictureOf(layers: Layers): Promise<Picture> {
  const marks = new Image();
  marks.alt = "";
  const loaded = new Promise((resolve, reject) => {
    marks.onload = resolve;
    marks.onerror = () => reject(new Error("the picture could not be shown"));
  });
  marks.src = svgUrl(layers.marks);
  const [bitmap] = await Promise.all([layers.cells ? bitmapOf(layers.cells) : undefined, loaded]);
  return { ...layers, bitmap, marks };
}
