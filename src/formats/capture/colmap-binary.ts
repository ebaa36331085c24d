/** COLMAP's cameras.bin, images.bin and points3D.bin: a 64-bit count, then little-endian records. */
import type { PhotoLens } from '../../geometry/captures/capture.ts';
import { ByteWindow } from '../bytes/byte-window.ts';
import { decodeText } from '../bytes/encoding.ts';
import { viewOf } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { checkCount, checkHolds } from '../limits.ts';
import { cameraModel, lensOf, parameterCount, posedPhoto, type ModelReader } from './colmap-model.ts';
import { MAX_PHOTOS, type PosedPhoto } from './posed.ts';

/** No record is longer, apart from the lists at its end, which are skipped. */
const LONGEST_RECORD = 4096;
const [OBSERVATION_BYTES, TRACK_ELEMENT_BYTES] = [24, 8];

class RecordCursor extends ByteWindow {
  #view = viewOf(this.bytes);

  /** Calls `read` for each record of the file. */
  async each(leastRecordBytes: number, read: () => void): Promise<void> {
    await this.#fill();
    const count = this.long();
    checkHolds(this.bytesLeft + 8, 8 + count * leastRecordBytes);
    for (let record = 0; record < count; record++) {
      if (this.bytes.length - this.at < LONGEST_RECORD && !this.reachesEnd) await this.#fill();
      read();
    }
  }

  byte(): number {
    return this.#view.getUint8(this.#take(1));
  }

  word(): number {
    return this.#view.getUint32(this.#take(4), true);
  }

  long(): number {
    return this.word() + 2 ** 32 * this.word();
  }

  doubles(count: number): number[] {
    return Array.from({ length: count }, () => this.#view.getFloat64(this.#take(8), true));
  }

  name(): string {
    const length = this.bytes.subarray(this.at, this.at + LONGEST_RECORD / 2).indexOf(0);
    if (length < 0) refuse('the name of a photo has no end');
    return decodeText(this.bytes.subarray(this.#take(length + 1), this.at - 1));
  }

  skipList(elementBytes: number): void {
    const bytes = this.long() * elementBytes;
    if (bytes > this.bytesLeft) refuse('it is cut off');
    this.skip(bytes);
  }

  async #fill(): Promise<void> {
    await this.readMore();
    this.#view = viewOf(this.bytes);
  }

  #take(bytes: number): number {
    if (this.at + bytes > this.bytes.length) refuse('it is cut off');
    return (this.at += bytes) - bytes;
  }
}

export const BINARY_READER: ModelReader = {
  async cameras(blob) {
    const [cursor, lenses] = [new RecordCursor(blob), new Map<number, PhotoLens>()];
    await cursor.each(40, () => {
      const [id, model] = [cursor.word(), cameraModel(cursor.word())];
      lenses.set(id, lensOf(model, cursor.long(), cursor.long(), cursor.doubles(parameterCount(model))));
    });
    return lenses;
  },

  async images(blob, lenses) {
    const cursor = new RecordCursor(blob);
    const photos: PosedPhoto[] = [];
    await cursor.each(73, () => {
      cursor.word();
      const [pose, lens] = [cursor.doubles(7), lenses.get(cursor.word())];
      checkCount(photos.push(posedPhoto(cursor.name(), pose, lens)), MAX_PHOTOS, 'photos or more');
      cursor.skipList(OBSERVATION_BYTES);
    });
    return photos;
  },

  points(blob, add) {
    const cursor = new RecordCursor(blob);
    return cursor.each(51, () => {
      cursor.long();
      add(cursor.doubles(3), [cursor.byte(), cursor.byte(), cursor.byte()]);
      cursor.doubles(1);
      cursor.skipList(TRACK_ELEMENT_BYTES);
    });
  },
};
