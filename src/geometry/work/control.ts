/** How long work is followed and stopped, in every layer. */
export interface WorkControl {
  readonly signal?: AbortSignal;
  /** Is given the share that is done, rising from 0 to 1. */
  readonly onProgress?: (fraction: number) => void;
}

/** What the work of a job is given. */
export type JobContext = Required<WorkControl>;
