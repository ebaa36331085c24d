/** An AVIF file is a tree of boxes (ISO/IEC 14496-12). Its Exif and XMP data are items, like the picture itself. */
import { byteString, type Bytes } from '../../bytes/read.ts';

/** Reads big-endian fields one after another. Past the end, they are zero. */
class Fields {
  readonly bytes: Bytes;
  at = 0;

  constructor(bytes: Bytes) {
    this.bytes = bytes;
  }

  take = (count: number): Bytes => this.bytes.subarray(this.at, (this.at += count));
  number = (count: number): number => this.take(count).reduce((value, byte) => 256 * value + byte, 0);
  hasMore = (): boolean => this.at < this.bytes.length;
  /** Of a full box, whose flags follow. */
  version = (): number => this.take(4)[0];

  /** The contents of the boxes from here on that have this type. */
  boxes(type: string): Fields[] {
    const [rest, found] = [new Fields(this.bytes.subarray(this.at)), [] as Fields[]];
    while (rest.hasMore()) {
      const [size, name] = [rest.number(4), byteString(rest.take(4))];
      const length = size === 1 ? rest.number(8) - 16 : size === 0 ? rest.bytes.length : size - 8;
      const content = rest.take(Math.max(0, length));
      if (name === type) found.push(new Fields(content));
    }
    return found;
  }
}

function metadataItems(list: Fields): Set<number> {
  list.take(list.version() === 0 ? 2 : 4);
  const items = list.boxes('infe').flatMap((entry) => {
    const id = entry.number(entry.version() < 3 ? 2 : 4);
    entry.take(2);
    return /^(Exif|mime)$/.test(byteString(entry.take(4))) ? id : [];
  });
  return new Set(items);
}

/** The parts of the file that hold these items. `inline` is the box for items that lie among the descriptions. */
function extentsOf(items: ReadonlySet<number>, places: Fields, file: Bytes, inline: Bytes): Bytes[] {
  const version = places.version();
  const widths = places.number(2);
  const [offsetBytes, lengthBytes, baseBytes, indexBytes] = [12, 8, 4, 0].map((shift) => (widths >> shift) & 15);
  const idBytes = version < 2 ? 2 : 4;
  const extents: Bytes[] = [];
  places.take(idBytes);
  while (places.hasMore()) {
    const id = places.number(idBytes);
    const holder = version > 0 && (places.number(2) & 15) === 1 ? inline : file;
    places.take(2);
    const base = places.number(baseBytes);
    for (let left = places.number(2); left > 0 && lengthBytes > 0 && places.hasMore(); left--) {
      places.take(version > 0 ? indexBytes : 0);
      const start = base + places.number(offsetBytes);
      const extent = holder.subarray(start, start + places.number(lengthBytes));
      if (items.has(id)) extents.push(extent);
    }
  }
  return extents;
}

/** The data is overwritten with zeros, since removing it would move every offset in the file. */
export function avifWithoutMetadata(bytes: Bytes): Bytes[] {
  const copy = bytes.slice();
  const [meta] = new Fields(copy).boxes('meta');
  meta?.version();
  const [list, places, inline] = ['iinf', 'iloc', 'idat'].map((type) => meta?.boxes(type).at(0));
  const extents =
    list && places ? extentsOf(metadataItems(list), places, copy, inline?.bytes ?? new Uint8Array(0)) : [];
  for (const extent of extents) extent.fill(0);
  return [extents.length > 0 ? copy : bytes];
}
