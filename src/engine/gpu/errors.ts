/** The base of every failure that the GPU layer reports. */
export class GpuError extends Error {
  override name = 'GpuError';
}

export type UnsupportedCause = 'insecure-address' | 'no-webgpu' | 'no-adapter' | 'no-device';

/** This browser, at this address, cannot give us a device. */
export class UnsupportedError extends GpuError {
  override name = 'UnsupportedError';
  readonly reason: UnsupportedCause;

  constructor(reason: UnsupportedCause, message: string) {
    super(message);
    this.reason = reason;
  }
}

/** A size that is not a positive whole number, or that passes a limit of the device, which the message names. */
export class InvalidSizeError extends GpuError {
  override name = 'InvalidSizeError';
}

/** Refused by the budget or by the driver. */
export class OutOfMemoryError extends GpuError {
  override name = 'OutOfMemoryError';

  constructor(cause: string) {
    super(
      `${cause}. Delete objects that you do not need, choose a smaller size, or close other programs that use the GPU.`,
    );
  }
}

export class UseAfterReleaseError extends GpuError {
  override name = 'UseAfterReleaseError';
}

export class KernelCompileError extends GpuError {
  override name = 'KernelCompileError';
}
