export interface ElementToWrite {
  readonly name: string;
  readonly count: number;
  /** Each as its header line says it, such as "float x". */
  readonly properties: readonly string[];
}

export function binaryPlyHeader(elements: readonly ElementToWrite[]): string {
  const lines = elements.flatMap(({ name, count, properties }) => [
    `element ${name} ${count}`,
    ...properties.map((property) => `property ${property}`),
  ]);
  return ['ply', 'format binary_little_endian 1.0', 'comment Written by Tessera', ...lines, 'end_header\n'].join('\n');
}
