/** The browser reads the file some time after the click, and does not say when it is done. */
const DOWNLOAD_GRACE_MS = 60_000;

export function saveToDisk(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}
