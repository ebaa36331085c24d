import type { Gpu } from '../gpu/gpu.ts';
import type { TextureHandle } from '../gpu/handle.ts';

const ROWS = 54;
const COLUMNS = 192;

/** The slot of the splat that is seen at each point of an even grid over a frame, or -1 where there is none. */
export async function sampleSlots(gpu: Gpu, slots: TextureHandle): Promise<Int32Array> {
  const { width, height } = slots.raw;
  const [rows, columns] = [Math.min(ROWS, height), Math.min(COLUMNS, width)];
  const rowWords = 64 * Math.ceil(width / 64);
  const bytes = await gpu.submit('sample slots', (recorder) => {
    const copies = recorder.scratch('rows of splat slots', 4 * rowWords * rows);
    for (let row = 0; row < rows; row++) {
      const source = { texture: recorder.use(slots), origin: [0, Math.floor(((row + 0.5) * height) / rows)] };
      recorder.encoder.copyTextureToBuffer(source, { buffer: copies.raw, offset: 4 * rowWords * row }, [width, 1]);
    }
    return recorder.read(copies, 4 * rowWords * rows);
  });
  const words = new Uint32Array(bytes);
  return new Int32Array(rows * columns).map(
    (_, at) => words[Math.floor(at / columns) * rowWords + Math.floor((((at % columns) + 0.5) * width) / columns)] - 1,
  );
}
