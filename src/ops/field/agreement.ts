/** Below this, two fields share less than they differ by. */
export const AGREEMENT_THRESHOLD = 0.5;

export interface AgreementLimit {
  /** The shortest wavelength at which two shapes still agree. */
  readonly featureSize: number;
  /** They agree as far as the grid can tell, so the true size may be smaller. */
  readonly atGridLimit: boolean;
}

/** Where a Fourier shell correlation falls through the threshold. One low shell is only a gap in a regular shape's spectrum. */
export function agreementLimit(frequencies: readonly number[], correlation: readonly number[]): AgreementLimit {
  const isLow = (shell: number): boolean => correlation[shell] < AGREEMENT_THRESHOLD;
  const low = correlation.findIndex((_, shell) => shell > 0 && isLow(shell) && isLow(shell + 1));
  if (low < 0) return { featureSize: 1 / frequencies.at(-1)!, atGridLimit: true };
  const along = (correlation[low - 1] - AGREEMENT_THRESHOLD) / (correlation[low - 1] - correlation[low]);
  const frequency = frequencies[low - 1] + along * (frequencies[low] - frequencies[low - 1]);
  return { featureSize: 1 / Math.max(frequency, frequencies[1]), atGridLimit: false };
}
