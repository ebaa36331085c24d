/** What an unfinished `tessera fit` leaves beside its output: a line of JSON, and then the splats as a trainers' PLY. */
import { createHash } from 'node:crypto';
import { readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import type { Capture } from '../geometry/captures/capture.ts';
import type { FitSettings } from '../geometry/captures/fit-settings.ts';
import type { SourceFile } from '../geometry/work/source-file.ts';
import { fitStateSchema, type FitState } from '../storage/fit-checkpoints.ts';
import { diskBlob } from './disk-files.ts';

const VERSION = 1;
/** The line holds a few hundred losses and scores, and about 500 bytes for each photo. */
const MAX_HEADER_BYTES = 1 << 24;

const versionSchema = z.object({ version: z.int() });
const headerSchema = z.object({ version: z.literal(VERSION), state: fitStateSchema, splatBytes: z.int() });

export interface FoundCheckpoint {
  readonly path: string;
  readonly state: FitState;
  /** Where the PLY begins. */
  readonly splatsAt: number;
}

async function fingerprintOf(
  settings: Partial<FitSettings>,
  described: unknown,
  arrays: readonly NodeJS.ArrayBufferView[],
  files: readonly { blob: Blob }[],
): Promise<string> {
  const hash = createHash('sha256');
  hash.update(JSON.stringify([Object.entries(settings).sort(([a], [b]) => (a < b ? -1 : 1)), described]));
  for (const array of arrays) hash.update(array);
  for (const { blob } of files) for await (const piece of blob.stream()) hash.update(piece);
  return hash.digest('hex').slice(0, 16);
}

/** Differs if the settings, the poses, the points or the bytes of any photo or mask do. Where the capture lies does not matter. */
export function fitFingerprint({ photos, points }: Capture, settings: Partial<FitSettings>): Promise<string> {
  const described = photos.map(({ name, lens, worldFromView, blob }) => [name, lens, worldFromView, blob.size]);
  const tests = photos.flatMap(({ isTest }, index) => (isTest ? index : []));
  const masks = photos.flatMap(({ mask }) => (mask ? { blob: mask } : []));
  return fingerprintOf(settings, [...described, ...tests], [points.positions, points.colors], [...photos, ...masks]);
}

/** The same for bare photos, a zip or a video. Another GPU finds other poses, which a checkpoint's splats would not fit. */
export const bareFingerprint = (
  files: readonly SourceFile[],
  found: Uint8Array,
  settings: Partial<FitSettings>,
): Promise<string> => fingerprintOf(settings, 'bare', [found], files);

/** The checkpoints of one output. Each is named by its fit's fingerprint, so a run with a mistyped option spoils none. */
export class CheckpointFiles {
  readonly #folder: string;
  readonly #prefix: string;
  readonly #fingerprint: Promise<string>;

  /** The fingerprint is awaited only when it is needed, so that hashing the photos does not delay a new fit. */
  constructor(output: string, fingerprint: Promise<string>) {
    this.#folder = dirname(resolve(output));
    this.#prefix = `.${basename(output)}.`;
    this.#fingerprint = fingerprint;
    fingerprint.catch(() => undefined);
  }

  /** This fit's checkpoint, or why the one that is there cannot be used. Throws for one of a newer version. */
  async find(): Promise<FoundCheckpoint | 'none' | 'of another fit' | 'damaged'> {
    const all = (await this.#all()).filter((path) => path.endsWith('.checkpoint'));
    if (all.length === 0) return 'none';
    const path = await this.#path();
    if (!all.includes(path)) return 'of another fit';
    const blob = await diskBlob(path);
    const head = Buffer.from(await blob.slice(0, MAX_HEADER_BYTES).arrayBuffer());
    const splatsAt = head.indexOf('\n') + 1;
    const json: unknown = await new Response(head.subarray(0, splatsAt)).json().catch(() => undefined);
    if ((versionSchema.safeParse(json).data?.version ?? 0) > VERSION)
      throw new Error(`${path}: this checkpoint is from a newer Tessera. Update Tessera, or delete it to start again`);
    const header = headerSchema.safeParse(json).data;
    return header?.splatBytes === blob.size - splatsAt ? { path, state: header.state, splatsAt } : 'damaged';
  }

  /** The one before stays until this one is whole. Calls must not overlap. Returns its path. */
  async write(state: FitState, splats: Uint8Array): Promise<string> {
    const path = await this.#path();
    const header = `${JSON.stringify({ version: VERSION, state, splatBytes: splats.length })}\n`;
    try {
      await writeFile(`${path}.part`, [header, splats], { flush: true });
      await rename(`${path}.part`, path);
      return path;
    } finally {
      await rm(`${path}.part`, { force: true });
    }
  }

  async removeAll(): Promise<void> {
    for (const path of await this.#all()) await rm(path, { force: true });
  }

  async #path(): Promise<string> {
    return join(this.#folder, `${this.#prefix}${await this.#fingerprint}.checkpoint`);
  }

  async #all(): Promise<string[]> {
    const isOwn = (name: string): boolean =>
      name.startsWith(this.#prefix) && /^[\da-f]{16}\.checkpoint(\.part)?$/.test(name.slice(this.#prefix.length));
    // A folder may take files without letting them be listed.
    const names = await readdir(this.#folder).catch(() => []);
    return names.filter(isOwn).map((name) => join(this.#folder, name));
  }
}
