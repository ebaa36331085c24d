/** The header of a PCD file, the Point Cloud Library's format. */
import type { TextCursor } from '../bytes/text-cursor.ts';
import { quote, refuse } from '../format-error.ts';
import { checkCount, MAX_VERTICES } from '../limits.ts';

export interface PcdField {
  readonly name: string;
  /** The letter of its type and its size in bytes, such as F4. */
  readonly type: keyof typeof GETTERS;
  readonly size: number;
  /** How many values a point has of it. */
  readonly count: number;
}

export interface PcdHeader {
  readonly fields: readonly PcdField[];
  readonly count: number;
  readonly encoding: string;
}

export const GETTERS = {
  F4: (view, at) => view.getFloat32(at, true),
  F8: (view, at) => view.getFloat64(at, true),
  I1: (view, at) => view.getInt8(at),
  I2: (view, at) => view.getInt16(at, true),
  I4: (view, at) => view.getInt32(at, true),
  I8: (view, at) => Number(view.getBigInt64(at, true)),
  U1: (view, at) => view.getUint8(at),
  U2: (view, at) => view.getUint16(at, true),
  U4: (view, at) => view.getUint32(at, true),
  U8: (view, at) => Number(view.getBigUint64(at, true)),
} satisfies Record<string, (view: DataView, at: number) => number>;

const MAX_HEADER_LINES = 1000;

function wholeNumber(word: string | undefined, key: string): number {
  return /^\d+$/.test(word ?? '') ? Number(word) : refuse(`its header has no whole number for ${key}`);
}

/** Leaves the cursor behind the line that says DATA. */
export async function readPcdHeader(cursor: TextCursor): Promise<PcdHeader> {
  const lines = new Map<string, string[]>();
  while (!lines.has('DATA')) {
    if (cursor.line > MAX_HEADER_LINES || (cursor.at >= cursor.end && !(await cursor.readMore())))
      refuse('it is not a PCD file, or is cut off: its header has no DATA line');
    const [key, ...words] = cursor.restOfLine().replace(/#.*/, '').trim().split(/\s+/);
    lines.set(key.toUpperCase(), words);
    cursor.nextLine();
  }
  const word = (key: string, index = 0): string | undefined => lines.get(key)?.[index];
  const fields = (lines.get('FIELDS') ?? lines.get('COLUMNS') ?? []).map((name, i): PcdField => {
    const size = wholeNumber(word('SIZE', i) ?? '4', 'SIZE');
    const type = `${word('TYPE', i)?.toUpperCase() ?? 'F'}${size}`;
    if (!Object.hasOwn(GETTERS, type)) refuse(`its field ${quote(name)} has the unknown type ${quote(type)}`);
    const count = wholeNumber(word('COUNT', i) ?? '1', 'COUNT');
    return { name: name.toLowerCase(), type: type as PcdField['type'], size, count };
  });
  const count = lines.has('POINTS')
    ? wholeNumber(word('POINTS'), 'POINTS')
    : wholeNumber(word('WIDTH'), 'WIDTH') * wholeNumber(word('HEIGHT') ?? '1', 'HEIGHT');
  checkCount(count, MAX_VERTICES, 'points');
  return { fields, count, encoding: word('DATA')?.toLowerCase() ?? '' };
}
