import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import { z } from 'zod';
import type { Correction } from '../geometry/captures/corrections.ts';
import { FIT_RANGES, QUALITIES, type FitSettings, type Quality } from '../geometry/captures/fit-settings.ts';

export const FITS_DATABASE_NAME = 'tessera-fits';
/** Version 1 differs only in which poses its fit has, if the capture holds several sets. */
const CHECKPOINT_VERSION = 2;

const whole = ([min, max]: readonly [number, number]): z.ZodNumber => z.number().int().min(min).max(max);

export const fitStateSchema = z.object({
  name: z.string(),
  settings: z.object({
    quality: z.enum(QUALITIES).optional(),
    surface: z.boolean().optional(),
    steps: whole(FIT_RANGES.steps),
    holdout: whole(FIT_RANGES.holdout),
    budget: whole(FIT_RANGES.budget).optional(),
    shDegree: z.literal([0, 1, 2, 3]),
    maxSide: whole(FIT_RANGES.maxSide),
  }),
  step: whole(FIT_RANGES.steps),
  seconds: z.number(),
  isPaused: z.boolean(),
  losses: z.array(z.object({ step: z.number(), loss: z.number() })),
  scores: z.array(z.object({ step: z.number(), psnr: z.number(), ssim: z.number() })),
  estimates: z.record(z.enum(QUALITIES), z.number()).optional(),
  corrections: z
    .array(z.object({ look: z.array(z.number()).length(16), pose: z.array(z.number()).length(8) }))
    .optional(),
});
const checkpointSchema = fitStateSchema.extend({
  version: z.literal([1, CHECKPOINT_VERSION]),
  savedAt: z.number(),
  splats: z.instanceof(Blob),
});
export const filesSchema = z.array(z.object({ path: z.string(), blob: z.instanceof(Blob) }));

/** How far a fit has come. */
export interface FitProgress {
  readonly step: number;
  readonly seconds: number;
  readonly losses: readonly { readonly step: number; readonly loss: number }[];
  readonly scores: readonly { readonly step: number; readonly psnr: number; readonly ssim: number }[];
  /** About how many seconds this GPU would train the capture for at each quality, going by the steps so far. */
  readonly estimates?: Readonly<Record<Quality, number>>;
}

export interface FitState extends FitProgress {
  readonly name: string;
  readonly settings: FitSettings;
  readonly isPaused: boolean;
  /** What has been learnt of each photo. Without them, that begins anew. */
  readonly corrections?: readonly Correction[];
}

export interface FitCheckpoint extends FitState {
  /** A trainers' PLY. */
  readonly splats: Blob;
}

export type CaptureFiles = readonly { readonly path: string; readonly blob: Blob }[];

/** Both by the id of the node that the fit began with. */
interface Schema extends DBSchema {
  checkpoints: { key: string; value: FitCheckpoint & { readonly version: number; readonly savedAt: number } };
  captures: { key: string; value: CaptureFiles };
}

async function withDatabase<Result>(work: (database: IDBPDatabase<Schema>) => Promise<Result>): Promise<Result> {
  const database = await openDB<Schema>(FITS_DATABASE_NAME, 1, {
    upgrade(empty) {
      empty.createObjectStore('checkpoints');
      empty.createObjectStore('captures');
    },
  });
  return work(database).finally(() => database.close());
}

/** One transaction, so a killed tab leaves the last checkpoint whole. The files are written only the first time. */
export function saveCheckpoint(node: string, checkpoint: FitCheckpoint, files: CaptureFiles): Promise<void> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(['checkpoints', 'captures'], 'readwrite');
    const [checkpoints, captures] = [transaction.objectStore('checkpoints'), transaction.objectStore('captures')];
    const write = async (): Promise<void> => {
      // A fit keeps the poses that it began with, and so its version.
      const earlier = await checkpoints.get(node);
      if (!earlier) await captures.put(files, node);
      await checkpoints.put(
        { ...checkpoint, version: earlier?.version ?? CHECKPOINT_VERSION, savedAt: Date.now() },
        node,
      );
    };
    await Promise.all([write(), transaction.done]);
  });
}

/** Nothing if there is none. One that this version cannot read is refused, and left as it is. */
export function loadCheckpoint(
  node: string,
): Promise<{ checkpoint: FitCheckpoint & { readonly version: number }; files: CaptureFiles } | undefined> {
  return withDatabase(async (database) => {
    const [stored, storedFiles] = await Promise.all([
      database.get('checkpoints', node),
      database.get('captures', node),
    ]);
    if (!stored) return undefined;
    const [checkpoint, files] = [checkpointSchema.safeParse(stored).data, filesSchema.safeParse(storedFiles).data];
    if (checkpoint && files) return { checkpoint, files };
    throw new Error(`its checkpoint ${stored.version > CHECKPOINT_VERSION ? 'is from a newer Tessera' : 'is damaged'}`);
  });
}

/**
 * Once a finished fit's result is saved, only its capture and its figures are still needed, so its splats become empty.
 * Returns whether there is a checkpoint of that step.
 */
export function dropCheckpointSplats(node: string, step: number): Promise<boolean> {
  return withDatabase(async (database) => {
    const { store, done } = database.transaction('checkpoints', 'readwrite');
    const drop = async (): Promise<boolean> => {
      const stored = await store.get(node);
      if (stored?.step === step) await store.put({ ...stored, splats: new Blob() }, node);
      return stored?.step === step;
    };
    return (await Promise.all([drop(), done]))[0];
  });
}

export function removeCheckpoint(node: string): Promise<void> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(['checkpoints', 'captures'], 'readwrite');
    const removals = (['checkpoints', 'captures'] as const).map((name) => transaction.objectStore(name).delete(node));
    await Promise.all([...removals, transaction.done]);
  });
}

/** The nodes that have a checkpoint. */
export const checkpointedNodes = (): Promise<string[]> =>
  withDatabase((database) => database.getAllKeys('checkpoints'));

/** Those of the photos, the poses and the splats. */
export async function checkpointBytes(node: string): Promise<number> {
  const saved = await loadCheckpoint(node).catch(() => undefined);
  return saved ? saved.files.reduce((sum, { blob }) => sum + blob.size, saved.checkpoint.splats.size) : 0;
}
