/** A capture that comes as one zip. The zip library is loaded only if there is one. */
import { holdsPoses } from '../../formats/capture/recognise.ts';
import { naming } from '../../formats/format-error.ts';
import { baseName } from '../../formats/source.ts';
import type { ZipEntry } from '../../formats/zip/directory.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { isClutter } from '../group-files.ts';
import { isAnyPhoto, isVideo, isZip, usablePhotos } from './sources.ts';
import { FEWEST_PHOTOS } from './unplaced.ts';

/** What cameras, people and COLMAP leave beside photos. */
const NOTES = /(\.(txt|md|pdf|csv|xmp|aae|srt|db|ini|log)|(^|\/)(rigs\.bin|frames\.bin|license|readme))$/i;

const onlyZip = (files: readonly SourceFile[]): SourceFile | undefined =>
  files.length === 1 ? files.find(isZip) : undefined;

async function entriesOf({ blob }: SourceFile): Promise<ZipEntry[]> {
  const { listZip } = await import('../../formats/zip/directory.ts');
  return (await listZip(blob)).filter(({ path }) => !isClutter(path));
}

/** Whether the files are one zip of photos or videos, perhaps with their poses, and of nothing that could be a model. */
export async function isZippedCapture(files: readonly SourceFile[]): Promise<boolean> {
  const zip = onlyZip(files);
  // A zip that cannot be listed is refused when it is opened.
  const entries = zip ? await entriesOf(zip).catch(() => []) : [];
  return (
    (usablePhotos(entries).length >= FEWEST_PHOTOS || entries.some(isVideo)) &&
    entries.every((entry) => isAnyPhoto(entry) || isVideo(entry) || holdsPoses([entry]) || NOTES.test(entry.path))
  );
}

/** The files in it, if the files are one zip, and otherwise the files themselves. */
export async function unzipped(files: readonly SourceFile[]): Promise<readonly SourceFile[]> {
  const zip = onlyZip(files);
  if (!zip) return files;
  return naming(baseName(zip.path), async () => {
    const [entries, { unzipAll }] = await Promise.all([entriesOf(zip), import('../../formats/zip/unzip.ts')]);
    return unzipAll(zip.blob, entries);
  });
}
