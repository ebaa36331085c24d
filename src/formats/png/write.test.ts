import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { seededRandom } from '../../geometry/maths/random.ts';
import { ALONE } from '../team/team.ts';
import { writePng } from './write.ts';

test.each([true, false])(
  'a picture of several pieces that a team wrote keeps every byte (alpha: %s)',
  async (hasAlpha) => {
    const [width, height, random] = [301, 700, seededRandom(1)];
    const pixels = new Uint8Array(4 * width * height).map((_, at) => (hasAlpha || at % 4 < 3 ? 256 * random() : 255));
    const team = { ...ALONE, size: 2, hire: () => team };
    const png = await writePng({ width, height, pixels }, team);
    expect(PNG.sync.read(Buffer.from(await png.arrayBuffer())).data.equals(pixels)).toBe(true);
  },
);
