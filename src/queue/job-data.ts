/**
 * What travels through the queue. A worker trusts none of it: a job names a step that the worker has, options that the step
 * reads as it would a command line's, and files by their hashes.
 */
import { z } from 'zod';

export const QUEUE_NAME = 'tessera';
export const JOB_VERSION = 1;
const MAX_FILES = 100_000;

export const sha256Schema = z.string().regex(/^[\da-f]{64}$/);

/** `name` is what the files of a model call each other. It is never used on a worker's disk. */
const fileSchema = z.strictObject({ name: z.string().min(1).max(4096), sha256: sha256Schema });
const filesSchema = z.array(fileSchema).max(MAX_FILES);

export const jobSchema = z.strictObject({
  version: z.literal(JOB_VERSION, 'it comes from another version of Tessera'),
  /** Its files lie in the share store under this id. */
  flow: z.string().regex(/^[\da-f]{32}$/),
  step: z.string().max(64),
  /** A switch is `true`. */
  options: z.record(z.string().regex(/^[a-z-]{1,32}$/), z.union([z.string().max(65_536), z.literal(true)])),
  /** The models, each with its side files. */
  inputs: z.array(z.strictObject({ name: z.string().max(4096), files: filesSchema })).max(MAX_FILES),
  /** Further files, by what they are for. */
  attached: z.record(z.string().regex(/^[a-z]{1,32}$/), filesSchema),
});

export const outcomeSchema = z.object({ files: filesSchema, report: z.json(), warnings: z.array(z.string()) });

/** What a worker says of a job while it runs. The checkpoint outlasts the worker. */
export const progressSchema = z.object({ share: z.number().min(0).max(1), checkpoint: fileSchema.optional() });

export type StoredFile = z.infer<typeof fileSchema>;
export type JobData = z.infer<typeof jobSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;
export type JobProgress = z.infer<typeof progressSchema>;

/** The key that tells workers to give up the jobs of a flow. */
export const cancelKey = (flow: string): string => `${QUEUE_NAME}:cancelled:${flow}`;
export const CANCELLED = 'it was cancelled';
