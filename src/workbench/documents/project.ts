import pLimit from 'p-limit';
import { z } from 'zod';
import { SILENT } from '../../formats/reader.ts';
import { listZip } from '../../formats/zip/directory.ts';
import { unzip } from '../../formats/zip/unzip.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { NewerVersionError } from '../../scene/parse.ts';
import { assetsOfNode } from '../../scene/splat-nodes.ts';
import { sceneFileName } from '../../scene/title.ts';
import { hashBlob } from '../../storage/hash.ts';
import { crc32Of } from '../../storage/hash.ts';
import { MAX_INFLATED_BYTES } from '../../storage/links/deflate.ts';
import { verified, type Resolver } from '../../storage/resolve.ts';
import { whileOpening } from '../opening.ts';
import type { Workbench } from '../workbench.ts';
import { forgetAddress } from './address.ts';
import { currentSnapshot, loadDocument, type Snapshot } from './document.ts';
import { missingNames } from './missing-files.ts';

const PROJECT_VERSION = 1;
const INDEX_PATH = 'tessera-project.json';

/** Tessera stores a project's files as they are, but someone may have zipped them again. */
const MAX_INFLATION = 200;

const CHECKSUMS_AT_ONCE = 8;

const indexSchema = z.object({ version: z.int().positive(), document: z.unknown() });

export const blobPath = (sha256: string): string => `blobs/${sha256}`;

export async function zipFiles(files: readonly SourceFile[], context: JobContext): Promise<Blob> {
  const steps = splitJob(
    context,
    files.map(({ blob }) => blob.size),
  );
  const entries = await pLimit(CHECKSUMS_AT_ONCE).map(files, async ({ path, blob }, index) => {
    context.signal.throwIfAborted();
    const crc32 = await crc32Of(blob);
    steps[index].onProgress(1);
    return { path, blob, crc32 };
  });
  return runInWorker('zip', entries, { signal: context.signal });
}

/** The scene is packed all the same, since its edits are worth keeping. */
export function warnOfMissing(workbench: Workbench, [first, ...others]: readonly string[], what: string): void {
  if (first === undefined) return;
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  workbench.jobs.alert(`The ${what} lacks what the scene is missing: ${first}${more}.`, 'warning');
}

export async function packProject({ document, blobs }: Snapshot, context: JobContext): Promise<File> {
  const index = { path: INDEX_PATH, blob: new Blob([JSON.stringify({ version: PROJECT_VERSION, document })]) };
  const files = [...blobs].map(([sha256, blob]) => ({ path: blobPath(sha256), blob }));
  return new File([await zipFiles([index, ...files], context)], `${sceneFileName(document)}.tessera`);
}

/** The author's own scene with all its files: hidden objects, deleted splats and files that came from a URL too. */
export function saveProject(workbench: Workbench): Promise<File> {
  return workbench.jobs.run('Packing the project', async (context) => {
    const { scene, runtime, files, session } = workbench;
    const streamed = [...new Set(scene.nodes.flatMap(assetsOfNode))].filter(
      (id) => !session.getState().missing[id] && files.content(id).options?.streamed,
    );
    const [packing, ...fetching] = splitJob(context, [1, ...streamed.map(() => 1)]);
    for (const [at, id] of streamed.entries()) await runtime.models.holdLevels(id, 'all', fetching[at]);
    const snapshot = await currentSnapshot(workbench);
    warnOfMissing(workbench, missingNames(workbench, snapshot.document), 'project file');
    return packProject(snapshot, packing);
  });
}

/** Replaces the scene, as a link does. */
export async function openProject(workbench: Workbench, { blob: zip }: SourceFile): Promise<void> {
  const entries = new Map((await listZip(zip)).map((entry) => [entry.path, entry]));
  const read = async (path: string, maxBytes: number, signal?: AbortSignal): Promise<Blob | undefined> => {
    const entry = entries.get(path);
    if (!entry) return undefined;
    if (entry.bytes > maxBytes)
      throw new Error(`${path} would unpack to ${entry.bytes} bytes, more than a project may`);
    const context = { ...SILENT, progress: () => signal?.throwIfAborted() };
    return (await unzip(zip, [entry], context))[0].blob;
  };

  const text = await (await read(INDEX_PATH, MAX_INFLATED_BYTES))?.text();
  if (text === undefined) throw new Error(`this is not a Tessera project: it has no ${INDEX_PATH}`);
  const index = indexSchema.safeParse(await new Response(text).json().catch(() => undefined)).data;
  if (!index) throw new Error(`its ${INDEX_PATH} is damaged`);
  if (index.version > PROJECT_VERSION) {
    throw new NewerVersionError(
      `it was saved by a newer Tessera (project format ${index.version}). Update Tessera to open it.`,
    );
  }

  const resolver: Resolver = async ({ sha256, path }, { signal }) => {
    const blob = await read(blobPath(sha256), MAX_INFLATION * zip.size, signal);
    if (!blob) throw new Error(`${path}: it is not in the project file`);
    return blob;
  };
  const local = async (sha256: string): Promise<Blob | undefined> => {
    const blob = await read(blobPath(sha256), MAX_INFLATION * zip.size);
    return blob && (await hashBlob(blob)) === sha256 ? blob : undefined;
  };
  await whileOpening(workbench, () =>
    loadDocument(workbench, 'Opening the project', index.document, verified(resolver, workbench.files), { local }),
  );
  forgetAddress(workbench);
}
