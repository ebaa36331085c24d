/** Four significant digits, and every digit of the whole part. It parses back, so that it can stand in a number box. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size < 1e-9) return '0';
  return String(size >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));
}

export const formatLength = (length: number, unit: string | undefined): string =>
  unit ? `${formatNumber(length)} ${unit}` : formatNumber(length);
