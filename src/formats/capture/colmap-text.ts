/** COLMAP's cameras.txt, images.txt and points3D.txt. */
import type { PhotoLens } from '../../geometry/captures/capture.ts';
import { asPlainText } from '../bytes/encoding.ts';
import { TextCursor } from '../bytes/text-cursor.ts';
import { checkCount } from '../limits.ts';
import { cameraModel, lensOf, parameterCount, posedPhoto, type ModelReader } from './colmap-model.ts';
import { MAX_PHOTOS, type PosedPhoto } from './posed.ts';

/** Calls `read` at the first word of each line that is not blank or a comment. */
async function eachLine(blob: Blob, read: (cursor: TextCursor) => void): Promise<void> {
  const cursor = new TextCursor(await asPlainText(blob));
  while (await cursor.readMore()) {
    for (; cursor.seekWord(); cursor.nextLine()) read(cursor);
  }
}

const numbers = (cursor: TextCursor, count: number): number[] => Array.from({ length: count }, () => cursor.number());

export const TEXT_READER: ModelReader = {
  async cameras(blob) {
    const lenses = new Map<number, PhotoLens>();
    await eachLine(blob, (cursor) => {
      const id = cursor.number();
      if (!cursor.hasWord()) cursor.fail('the camera model is missing');
      const model = cameraModel(cursor.word());
      lenses.set(id, lensOf(model, cursor.number(), cursor.number(), numbers(cursor, parameterCount(model))));
    });
    return lenses;
  },

  async images(blob, lenses) {
    const photos: PosedPhoto[] = [];
    await eachLine(blob, (cursor) => {
      // A photo's line is followed by one of 2D points, which may be empty or left out. That one holds only numbers,
      // in threes, and a photo's has ten words or more.
      const line = cursor.restOfLine();
      if (!/[^\s\d.eE+-]/.test(line) && line.split(/\s+/).length % 3 === 0) return;
      const [, ...pose] = numbers(cursor, 8);
      const lens = lenses.get(cursor.number());
      const name = cursor.restOfLine() || cursor.fail('the name of the photo is missing');
      checkCount(photos.push(posedPhoto(name, pose, lens)), MAX_PHOTOS, 'photos or more');
    });
    return photos;
  },

  points: (blob, add) =>
    eachLine(blob, (cursor) => {
      cursor.number();
      add(numbers(cursor, 3), numbers(cursor, 3));
    }),
};
