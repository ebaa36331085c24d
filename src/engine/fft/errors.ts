import { GpuError } from '../gpu/errors.ts';

export type FftFault =
  | 'length'
  | 'axes'
  | 'option'
  | 'scale'
  | 'strides'
  | 'too-large'
  | 'buffer'
  | 'callback'
  | 'precision';

/** A transform that cannot be planned or run as asked. */
export class FftError extends GpuError {
  override name = 'FftError';
  readonly reason: FftFault;

  constructor(reason: FftFault, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}
