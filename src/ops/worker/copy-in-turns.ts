import { inSpans } from '../../geometry/work/in-spans.ts';

type TypedArray = ArrayBufferView & Pick<Uint8Array, 'length' | 'set' | 'subarray'>;

/** Posting copies about a megabyte in a millisecond, and smaller arrays are left to it. */
const LARGE_BYTES = 1 << 20;
const VALUES_PER_SPAN = 1 << 20;

const isPlain = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || (typeof value === 'object' && !!value && Object.getPrototypeOf(value) === Object.prototype);

/**
 * A message with copies of its large arrays, whose buffers can be transferred. Posting would copy them all in one task,
 * which holds up the page for a large mesh. What the message shares within itself stays shared.
 */
export async function copyInTurns<Message>(
  message: Message,
  signal?: AbortSignal,
): Promise<{ copy: Message; transfer: ArrayBuffer[] }> {
  const known = new Map<unknown, unknown>();
  const arrays: [from: TypedArray, to: TypedArray][] = [];
  const copyOf = (value: unknown): unknown => {
    if (known.has(value)) return known.get(value);
    let copy = value;
    if (ArrayBuffer.isView(value) && 'length' in value && value.byteLength >= LARGE_BYTES) {
      copy = new (value.constructor as new (length: unknown) => TypedArray)(value.length);
      arrays.push([value as TypedArray, copy as TypedArray]);
    } else if (isPlain(value)) {
      known.set(value, value);
      for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
        const part = typeof value[key] === 'object' ? copyOf(value[key]) : value[key];
        if (Object.is(part, value[key])) continue;
        if (copy === value) copy = Array.isArray(value) ? value.slice() : { ...value };
        (copy as Record<string, unknown>)[key] = part;
      }
    }
    known.set(value, copy);
    return copy;
  };
  const copy = copyOf(message) as Message;
  for (const [from, to] of arrays)
    await inSpans(from.length, signal, (first, end) => to.set(from.subarray(first, end), first), VALUES_PER_SPAN);
  return { copy, transfer: arrays.map(([, to]) => to.buffer as ArrayBuffer) };
}
