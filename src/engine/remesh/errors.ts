/** A mesh that cannot be remeshed as asked. The message gives the cause, without the file's name. */
export class RemeshError extends Error {
  override name = 'RemeshError';
}

/** Something that grows with the surface has passed its limit. */
export class TooLargeError extends RemeshError {
  override name = 'TooLargeError';
  /** How many times too large it is. */
  readonly excess: number;

  constructor(limit: string, excess: number) {
    super(limit);
    this.excess = excess;
  }
}

export class ResolutionError extends RemeshError {
  override name = 'ResolutionError';
  /** Tried and found to fit, and within 2% of one that does not. */
  readonly largestResolution: number;

  constructor(resolution: number, limit: string, largestResolution: number) {
    super(`resolution ${resolution} needs more than ${limit}; the largest that fits is ${largestResolution}`);
    this.largestResolution = largestResolution;
  }
}
