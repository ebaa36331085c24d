export interface ElementToWrite {
  readonly name: string;
  readonly count: number;
  /** Each as its header line says it, such as "float x". */
  readonly properties: readonly string[];
}

export function binaryPlyHeader(elements: readonly ElementToWrite[], comments: readonly string[] = []): string {
  const lines = elements.flatMap(({ name, count, properties }) => [
    `element ${name} ${count}`,
    ...properties.map((property) => `property ${property}`),
  ]);
  return [
    'ply',
    'format binary_little_endian 1.0',
    ...['Written by Tessera', ...comments].map((text) => `comment ${text}`),
    ...lines,
    'end_header\n',
  ].join('\n');
}
