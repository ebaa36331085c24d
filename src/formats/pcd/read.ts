import { asPlainText } from '../bytes/encoding.ts';
import { readBytes, viewOf } from '../bytes/read.ts';
import { TextCursor } from '../bytes/text-cursor.ts';
import { quote, refuse } from '../format-error.ts';
import { checkHolds, formatCount } from '../limits.ts';
import { CloudBuilder, SLOT } from '../points/cloud-builder.ts';
import { cloudContents } from '../points/contents.ts';
import { visitRecords } from '../points/records.ts';
import { slotsOfNames } from '../points/slot-names.ts';
import type { ReadContext, Reader } from '../reader.ts';
import { GETTERS, readPcdHeader, type PcdField, type PcdHeader } from './header.ts';
import { inflateLzf } from './lzf.ts';

/** A field that is read, and the slot of the point that it fills. */
interface Column {
  readonly field: PcdField;
  readonly slot: number;
  /** The bytes that a point has in all earlier fields. */
  readonly offset: number;
  readonly get: (view: DataView, at: number) => number;
}

/** Blue, green and red in the low bytes of one word, which most files declare to be a float. */
const isPackedColor = ({ name, size }: PcdField): boolean => (name === 'rgb' || name === 'rgba') && size === 4;
const bytesOf = (fields: readonly PcdField[]): number => fields.reduce((sum, { size, count }) => sum + size * count, 0);

function columnsOf({ fields }: PcdHeader): Column[] {
  const slots = slotsOfNames(fields.map(({ name }) => name));
  let end = 0;
  return fields.flatMap((field, index) => {
    const slot = isPackedColor(field) ? SLOT.color : slots[index];
    const offset = end;
    end += bytesOf([field]);
    if (slot === undefined || field.count === 0) return [];
    return { field, slot, offset, get: GETTERS[isPackedColor(field) ? 'U4' : field.type] };
  });
}

const asFloat = new Float32Array(1);
const asWord = new Uint32Array(asFloat.buffer);

/** In text, a packed colour is written as its word or as the float that has the same bits. */
function wordOf(value: number): number {
  asFloat[0] = value;
  return Number.isInteger(value) && value >= 0 && value < 2 ** 32 ? value : asWord[0];
}

async function readText(
  cursor: TextCursor,
  { fields, count }: PcdHeader,
  columns: readonly Column[],
  { point }: CloudBuilder,
  add: () => void,
  context: ReadContext,
): Promise<void> {
  const slots = fields.map((field) => columns.find((column) => column.field === field)?.slot);
  const packed = fields.map(isPackedColor);
  let done = 0;
  do {
    for (; done < count && cursor.seekWord(); done++) {
      for (let i = 0; i < fields.length; i++) {
        for (let nth = 0, slot = slots[i]; nth < fields[i].count; nth++) {
          const value = cursor.number();
          if (nth === 0 && slot !== undefined) point[slot] = packed[i] ? wordOf(value) : value;
        }
      }
      add();
      cursor.nextLine();
    }
    context.progress(cursor.shareDone);
  } while (done < count && (await cursor.readMore()));
  if (done < count) refuse(`it is cut off: it promises ${formatCount(count)} points, but has ${formatCount(done)}`);
}

/** Compressed points are one block, which holds all the values of each field in turn. */
async function readBlock(blob: Blob, start: number, bytes: number): Promise<DataView> {
  checkHolds(blob.size, start + 8);
  const sizes = viewOf(await readBytes(blob, start, 8));
  checkHolds(blob.size, start + 8 + sizes.getUint32(0, true));
  if (sizes.getUint32(4, true) !== bytes) refuse('its compressed points do not have the size that its header promises');
  return viewOf(inflateLzf(await readBytes(blob, start + 8, sizes.getUint32(0, true)), bytes));
}

export const readPcd: Reader = async (file, context) => {
  const blob = await asPlainText(file.blob);
  const cursor = new TextCursor(blob);
  const header = await readPcdHeader(cursor);
  const { fields, count, encoding } = header;
  const columns = columnsOf(header);
  const has = (first: number, width = 1): boolean =>
    [0, 1, 2].slice(0, width).every((i) => columns.some(({ slot }) => slot === first + i));
  if (!has(SLOT.position, 3)) refuse('its points have no fields x, y and z');
  const isPacked = fields.some(isPackedColor);
  const cloud = new CloudBuilder({
    color: isPacked || has(SLOT.color, 3),
    fullColor: isPacked ? 255 : undefined,
    normal: has(SLOT.normal, 3),
    intensity: has(SLOT.intensity),
    class: has(SLOT.class),
  });
  const { point } = cloud;
  const add = (): void => {
    const word = point[SLOT.color];
    if (isPacked) for (let i = 0; i < 3; i++) point[SLOT.color + i] = (word >>> (16 - 8 * i)) & 0xff;
    cloud.add();
  };

  const records = { start: blob.size - cursor.bytesLeft, count, bytesEach: bytesOf(fields) };
  if (encoding === 'ascii') await readText(cursor, header, columns, cloud, add, context);
  else if (encoding === 'binary') {
    await visitRecords(blob, records, context, (view, at) => {
      for (const { slot, offset, get } of columns) point[slot] = get(view, at + offset);
      add();
    });
  } else if (encoding === 'binary_compressed') {
    const view = await readBlock(blob, records.start, count * records.bytesEach);
    for (let i = 0; i < count; i++) {
      if (i % 2 ** 20 === 0) context.progress(i / count);
      for (const { field, slot, offset, get } of columns)
        point[slot] = get(view, offset * count + i * field.size * field.count);
      add();
    }
  } else refuse(`its data is of the unknown kind ${quote(encoding)}`);
  return cloudContents([{ pieces: cloud.finish(context) }]);
};
