import type { Page } from '@playwright/test';
import { BufferTarget, EncodedPacket, EncodedVideoPacketSource, Mp4OutputFormat, Output } from 'mediabunny';
import { photographRoom, type TrueCamera } from '../../src/ops/poses/test-room.ts';

const CODEC = 'vp09.00.10.08';
/** So that a few frames last long enough to be read in parts. */
const FRAME_SECONDS = 0.5;

/**
 * An MP4 of the generated room, stored on its side as a phone stores one. Each camera has three frames, of which only the
 * middle one is sharp. The page, which must be on loopback, does the encoding.
 */
export async function roomVideo(page: Page, cameras: readonly TrueCamera[]): Promise<Uint8Array> {
  const [{ width, height }] = cameras;
  const pictures = cameras.map((camera) => Buffer.from(photographRoom(camera).pixels).toString('base64'));
  const chunks = await page.evaluate(
    async ({ pictures, width, height, codec }) => {
      const chunks = [];
      const output = (chunk) => {
        const data = new Uint8Array(chunk.byteLength);
        chunk.copyTo(data);
        chunks.push({ data: [...data], type: chunk.type });
      };
      const encoder = new VideoEncoder({ output, error: reportError });
      encoder.configure({ codec, width: height, height: width, bitrate: 8e6, framerate: 30 });
      const context = new OffscreenCanvas(height, width).getContext('2d', { willReadFrequently: true });
      context.setTransform(0, -1, 1, 0, 0, width);
      let index = 0;
      for (const picture of pictures) {
        const pixels = Uint8ClampedArray.from(atob(picture), (letter) => letter.charCodeAt(0));
        const bitmap = await createImageBitmap(new ImageData(pixels, width));
        for (const filter of ['blur(1px)', 'none', 'blur(1px)']) {
          context.filter = filter;
          context.drawImage(bitmap, 0, 0);
          const frame = new VideoFrame(context.canvas, { timestamp: (1e6 * index++) / 30 });
          encoder.encode(frame);
          frame.close();
        }
      }
      await encoder.flush();
      return chunks;
    },
    { pictures, width, height, codec: CODEC },
  );
  const [target, track] = [new BufferTarget(), new EncodedVideoPacketSource('vp9')];
  const output = new Output({ format: new Mp4OutputFormat(), target });
  output.addVideoTrack(track, { rotation: 90 });
  await output.start();
  const decoderConfig = { codec: CODEC, codedWidth: height, codedHeight: width };
  for (const [i, { data, type }] of chunks.entries())
    await track.add(new EncodedPacket(Uint8Array.from(data), type, i * FRAME_SECONDS, FRAME_SECONDS), {
      decoderConfig,
    });
  await output.finalize();
  return new Uint8Array(target.buffer);
}
