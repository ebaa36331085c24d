/** The table of contents at the end of a zip. */
import type { FileEntry } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { takeTurns } from '../../geometry/work/in-spans.ts';
import { messageOf, refuse } from '../format-error.ts';
import { checkCount, MAX_ZIP_ENTRIES } from '../limits.ts';
import { joinPaths } from '../source.ts';
import { loadZipLibrary } from './library.ts';

export interface ZipEntry {
  readonly path: string;
  readonly packedBytes: number;
  readonly bytes: number;
  /** What `unzip` reads it by. */
  readonly source: FileEntry;
}

/** Where code page 437 has these signs, Windows-1252 has its accented letters. */
const NO_PART_OF_A_NAME = /[\u0370-\u03ff\u207f\u2200-\u25ff]/;

/** The library reads UTF-8, flagged or not, and otherwise code page 437. Some programs write their system's code page. */
function nameOf({ filename, filenameUTF8, rawFilename }: FileEntry): string {
  const isMisread = !filenameUTF8 && NO_PART_OF_A_NAME.test(filename);
  return isMisread ? new TextDecoder('windows-1252').decode(rawFilename) : filename;
}

/** A file that was moved or changed while it is read is no fault of the zip. */
export const isFailedRead = (error: unknown): boolean => error instanceof DOMException;

/** The files, without the folders. */
export async function listZip(blob: Blob): Promise<ZipEntry[]> {
  const { BlobReader, ZipReader, ERR_BAD_FORMAT, ERR_EOCDR_NOT_FOUND } = await loadZipLibrary();
  // Paths are only looked up, never written to, so no name is unsafe.
  const listing = new ZipReader(new BlobReader(blob), { strictness: 'tolerant' }).getEntriesGenerator();
  const explain = (error: unknown): never => {
    if (isFailedRead(error)) throw error;
    if (![ERR_BAD_FORMAT, ERR_EOCDR_NOT_FOUND].includes(messageOf(error)))
      refuse('the list of files in the zip is damaged');
    refuse('it is not a zip, or is cut off: the list of files at its end is missing');
  };
  const entries: ZipEntry[] = [];
  for (let count = 1; ; count++) {
    const next = await listing.next().catch(explain);
    if (next.done) return entries;
    checkCount(count, MAX_ZIP_ENTRIES, 'or more files');
    await takeTurns();
    const source = next.value;
    if (source.directory || source.filename.endsWith('\\')) continue;
    const { compressedSize: packedBytes, uncompressedSize: bytes } = source;
    entries.push({ path: joinPaths(nameOf(source)), packedBytes, bytes, source });
  }
}
