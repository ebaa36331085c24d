import { decodeText } from '../bytes/encoding.ts';
import { readBytes } from '../bytes/read.ts';
import { quote, refuse } from '../format-error.ts';
import { checkHolds, formatBytes } from '../limits.ts';

export const TYPE_BYTES = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  int32: 4,
  uint32: 4,
  int64: 8,
  uint64: 8,
  float16: 2,
  float32: 4,
  float64: 8,
};
export type PlyType = keyof typeof TYPE_BYTES;

const OLD_TYPE_NAMES = new Map(
  Object.entries({
    char: 'int8',
    uchar: 'uint8',
    short: 'int16',
    ushort: 'uint16',
    int: 'int32',
    uint: 'uint32',
    half: 'float16',
    float: 'float32',
    double: 'float64',
  }),
);

export interface PlyProperty {
  /** In lower case, like the element's. */
  readonly name: string;
  readonly type: PlyType;
  /** Makes it a list, whose length comes first. */
  readonly countType?: PlyType;
}

export interface PlyElement {
  readonly name: string;
  readonly count: number;
  readonly properties: PlyProperty[];
}

export interface PlyHeader {
  readonly encoding: 'ascii' | 'binary_little_endian' | 'binary_big_endian';
  readonly elements: readonly PlyElement[];
  readonly comments: readonly string[];
  readonly bytes: number;
  readonly lines: number;
}

const MAX_HEADER_BYTES = 1 << 20;

export const elementOf = (header: PlyHeader, name: string): PlyElement | undefined =>
  header.elements.find((element) => element.name === name);

export const propertyOf = (element: PlyElement, name: string): PlyProperty | undefined =>
  element.properties.find((property) => property.name === name && !property.countType);

export function requireProperties(element: PlyElement, names: readonly string[]): void {
  const missing = names.find((name) => !propertyOf(element, name));
  if (missing) refuse(`its ${element.name} element has no property ${quote(missing)}`);
}

/** With every list empty. */
export const leastRowBytes = ({ properties }: PlyElement): number =>
  properties.reduce((sum, { type, countType }) => sum + TYPE_BYTES[countType ?? type], 0);

function parseType(word = ''): PlyType {
  const name = OLD_TYPE_NAMES.get(word) ?? word;
  return Object.hasOwn(TYPE_BYTES, name) ? (name as PlyType) : refuse(`its header has an unknown type, ${quote(word)}`);
}

function parseLines(lines: readonly string[]): Omit<PlyHeader, 'bytes' | 'lines'> {
  let encoding: string | undefined;
  const elements: PlyElement[] = [];
  const comments: string[] = [];
  for (const line of lines) {
    const [keyword, ...words] = line.trim().toLowerCase().split(/\s+/);
    if (keyword === 'format') encoding = words[0];
    else if (keyword === 'comment' || keyword === 'obj_info') comments.push(line.trim().slice(keyword.length).trim());
    else if (keyword === 'element') {
      if (!/^\d{1,15}$/.test(words[1] ?? '')) refuse(`its header gives no count in ${quote(line)}`);
      elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    } else if (keyword === 'property') {
      const { properties } = elements.at(-1) ?? refuse('its header has a property before any element');
      if (words[0] === 'list')
        properties.push({ countType: parseType(words[1]), type: parseType(words[2]), name: words[3] });
      else properties.push({ type: parseType(words[0]), name: words[1] });
    }
  }
  if (encoding !== 'ascii' && encoding !== 'binary_little_endian' && encoding !== 'binary_big_endian') {
    refuse('its header does not say whether it is ASCII or binary');
  }
  return { encoding, elements, comments };
}

/** Also refuses a file too short for what the header lists. */
export async function readPlyHeader(blob: Blob): Promise<PlyHeader> {
  const start = await readBytes(blob, 0, MAX_HEADER_BYTES);
  // One character per byte, so that places in the text are places in the file.
  const text = new TextDecoder('latin1').decode(start);
  const lineEnd =
    /^\s*ply[ \t]*(\r\n?|\n)/i.exec(text)?.[1] ?? refuse('it is not a PLY file: it does not begin with "ply"');
  // Only one line end is taken, of the header's own kind: a binary body may well begin with a line feed.
  const end = (lineEnd === '\r' ? /^[ \t]*end_header[ \t]*(\r|$)/im : /^[ \t]*end_header[ \t]*(\r?\n|$)/im).exec(text);
  if (!end) {
    refuse(
      blob.size > start.length ? `its header is longer than ${formatBytes(start.length)}` : 'its header is cut off',
    );
  }
  const lines = decodeText(start.subarray(0, end.index)).split(/\r\n?|\n/);
  const header = { ...parseLines(lines), bytes: end.index + end[0].length, lines: lines.length };
  const ascii = header.encoding === 'ascii';
  const rowBytes = (element: PlyElement): number => (ascii ? 2 * element.properties.length : leastRowBytes(element));
  const bodyBytes = header.elements.reduce((sum, element) => sum + element.count * rowBytes(element), ascii ? -1 : 0);
  checkHolds(blob.size, header.bytes + bodyBytes);
  return header;
}

/** MeshLab's convention: a comment for each. */
export const textureFiles = ({ comments }: PlyHeader): string[] =>
  comments.flatMap((comment) => /^TextureFile\s+(.+)/i.exec(comment)?.[1] ?? []);
