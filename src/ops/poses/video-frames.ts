/** Cuts a video into stretches of equal motion, and keeps the sharpest frame of each. */
import { BlobSource, Input, MATROSKA, MP4, QTFF, VideoSampleSink, WEBM, type VideoSample } from 'mediabunny';
import { refuse } from '../../formats/format-error.ts';
import { MotionMeter, reduced, sharpnessOf, type Channel } from './frame-measures.ts';

/** The most pixels across at which a frame's sharpness is judged, and its motion followed. */
const [JUDGED_SIDE, FOLLOWED_SIDE] = [640, 128];
/** A stretch ends when the picture has moved by this share of its longer side. */
const STRETCH_MOTION = 0.05;
/** A short or slow video still gets about this many, as long as anything moves. */
const FEWEST_STRETCHES = 30;
/** Of a video at 60 frames a second or more, some are passed over. */
const MIN_FRAME_SECONDS = 1 / 45;
/** A file's table of frames may list more than the file holds. */
const MIN_DECODED_SHARE = 0.9;
const JPEG_QUALITY = 0.95;
const CODEC_NAMES: Readonly<Record<string, string>> = { avc: 'H.264', hevc: 'HEVC (H.265)' };

export interface Frame {
  /** Its place among all of the video's frames, from 0. */
  readonly index: number;
  readonly blob: Blob;
}

/** Upright, and no larger than `maxSide`. */
function drawn(sample: VideoSample, maxSide: number): OffscreenCanvasRenderingContext2D {
  const zoom = Math.min(1, maxSide / Math.max(sample.displayWidth, sample.displayHeight));
  const canvas = new OffscreenCanvas(Math.ceil(zoom * sample.displayWidth), Math.ceil(zoom * sample.displayHeight));
  const context = canvas.getContext('2d', { willReadFrequently: true, alpha: false })!;
  sample.draw(context, 0, 0, canvas.width, canvas.height);
  return context;
}

/** Most frames hold their brightness as a plane of bytes, which is copied several times faster than a frame is drawn. */
async function brightnessOf(sample: VideoSample): Promise<Channel> {
  if (/^(I4\d\dA?|NV12)$/.test(sample.format ?? '')) {
    const [values, { width, height }] = [new Uint8Array(sample.allocationSize()), sample.visibleRect];
    const [{ offset, stride }] = await sample.copyTo(values);
    return { width, height, values, offset, pixelStride: 1, rowStride: stride };
  }
  const context = drawn(sample, JUDGED_SIDE);
  const { width, height, data } = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  return { width, height, values: data, offset: 1, pixelStride: 4, rowStride: 4 * width };
}

/** Whoever takes a sample must close it. */
async function* sharpestFrames(
  samples: AsyncIterable<VideoSample>,
  seconds: number,
): AsyncGenerator<{ readonly sample: VideoSample; readonly index: number }> {
  let stretch: { meter: MotionMeter; start: number } | undefined;
  let best: { sample: VideoSample; index: number; sharpness: number } | undefined;
  let [index, judgedAt, end] = [-1, -Infinity, NaN];
  for await (const sample of samples) {
    index++;
    end = sample.timestamp + sample.duration;
    if (sample.timestamp - judgedAt < MIN_FRAME_SECONDS) {
      sample.close();
      continue;
    }
    judgedAt = sample.timestamp;
    const judged = reduced(await brightnessOf(sample), JUDGED_SIDE);
    const followed = reduced({ ...judged, offset: 0, pixelStride: 1, rowStride: judged.width }, FOLLOWED_SIDE);
    const moved = stretch?.meter.distanceTo(followed) ?? Infinity;
    const isLong = stretch !== undefined && judgedAt - stretch.start >= seconds / FEWEST_STRETCHES;
    if (moved >= (isLong ? 1 : STRETCH_MOTION * Math.max(followed.width, followed.height))) {
      if (best) yield best;
      [best, stretch] = [undefined, { meter: new MotionMeter(followed), start: judgedAt }];
    }
    const sharpness = sharpnessOf(judged);
    const isSharper = !best || sharpness > best.sharpness;
    (isSharper ? best?.sample : sample)?.close();
    if (isSharper) best = { sample, index, sharpness };
  }
  if (!(end >= MIN_DECODED_SHARE * seconds)) refuse('it is cut off');
  if (best) yield best;
}

export async function readFrames(
  video: Blob,
  maxFrames: number,
  onProgress: (share: number) => void,
): Promise<Frame[]> {
  const input = new Input({ source: new BlobSource(video), formats: [MP4, QTFF, WEBM, MATROSKA] });
  try {
    const track = await input
      .getPrimaryVideoTrack()
      .catch(() => refuse('it is not an MP4, MOV or WebM video, or is cut off'));
    if (!track) refuse('it has no picture, or is cut off');
    if (!(await track.canDecode())) {
      const codec = track.codec ? (CODEC_NAMES[track.codec] ?? track.codec.toUpperCase()) : 'its codec';
      const other = track.codec === 'avc' ? 'VP9 in WebM' : 'H.264 (on an iPhone, record as "Most Compatible")';
      refuse(`this browser cannot decode ${codec}. Convert the video to ${other}`);
    }
    const [seconds, frames] = [await track.computeDuration(), [] as Promise<Frame>[]];
    for await (const { sample, index } of sharpestFrames(new VideoSampleSink(track).samples(), seconds)) {
      const { canvas } = drawn(sample, Infinity);
      onProgress(sample.timestamp / seconds);
      sample.close();
      // One frame is encoded while the next stretch is judged.
      await frames.at(-1);
      const encoding = canvas.convertToBlob({ type: 'image/jpeg', quality: JPEG_QUALITY });
      if (frames.push(encoding.then((blob) => ({ index, blob }))) > maxFrames)
        refuse(`it needs over ${maxFrames} frames. Cut it into shorter videos`);
    }
    return await Promise.all(frames);
  } finally {
    input.dispose();
  }
}
