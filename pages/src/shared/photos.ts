// Sending a photo from a phone or a laptop to the stack's bucket.

import { call, NoAnswer } from "./api";
import type { PhotoForm } from "./types";

const LONGEST_SIDE = 1200;

/** The browser cannot read the file as a picture. */
export class NotAPhoto extends Error {}

/** An upright JPEG without metadata, small enough to send quickly. */
export async function shrunk(file: Blob): Promise<Blob> {
  const image = await createImageBitmap(file).catch((cause) => {
    throw new NotAPhoto("That file is not a picture.", { cause });
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.round(image.width * scale));
  canvas.height = Math.max(1, Math.round(image.height * scale));
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  // JPEG has no transparency, and would turn it black.
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) =>
    canvas.toBlob((jpeg) => (jpeg ? resolve(jpeg) : reject(new NotAPhoto())), "image/jpeg", 0.85),
  );
}

/** Asks `route` for an upload form and posts the photo. Gives the value for an entry's `photo`. */
export async function upload(route: string, token: string, photo: Blob): Promise<string> {
  const form = await call<PhotoForm>("POST", route, { token, body: { content_type: photo.type } });
  const body = new FormData();
  for (const [name, value] of Object.entries(form.fields)) body.append(name, value);
  body.append("file", photo);
  const response = await fetch(form.url, { method: "POST", body }).catch(() => null);
  if (!response?.ok) throw new NoAnswer("The photo could not be sent.");
  return form.photo;
}
