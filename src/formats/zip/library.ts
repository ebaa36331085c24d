/** zip.js without its own workers and codecs: it runs on the caller's thread, with the platform's compression streams. */
import { loadOnce } from '../wasm.ts';

export const loadZipLibrary = loadOnce(async () => {
  const library = await import('@zip.js/zip.js/lib/zip-core-custom.js');
  library.configure({ useWebWorkers: false });
  return library;
});
