export function download(href: string, name: string) {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

export function downloadBlob(blob: Blob, name: string) {
  const href = URL.createObjectURL(blob);
  download(href, name);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
