/** Cuts a video into stretches of equal motion, and keeps the sharpest frame of each. */
import { BlobSource, Input, MATROSKA, MP4, QTFF, VideoSampleSink, WEBM, type VideoSample } from 'mediabunny';
import { naming, refuse } from '../../formats/format-error.ts';
import { checkCount } from '../../formats/limits.ts';
import { baseName } from '../../formats/source.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { MotionMeter, reduced, sharpnessOf, type Channel } from './frame-measures.ts';
import { MAX_POSED_PHOTOS } from './sources.ts';

/** The most pixels across at which a frame's sharpness is judged, and its motion followed. */
const [JUDGED_SIDE, FOLLOWED_SIDE] = [640, 128];
/** A stretch ends when the picture has moved by this share of its longer side. */
const STRETCH_MOTION = 0.05;
/** A short or slow video still gets about this many, as long as anything moves. */
const FEWEST_STRETCHES = 30;
/** Of a video at 60 frames a second or more, some are passed over. */
const MIN_FRAME_SECONDS = 1 / 45;
/** A file's table of frames may list more than the file holds. */
const MAX_MISSING_SHARE = 0.1;
/** A shorter video is left whole to its first part. */
const SPLIT_SECONDS = 8;
const JPEG_QUALITY = 0.95;
const CODEC_NAMES: Readonly<Record<string, string>> = { avc: 'H.264', hevc: 'HEVC (H.265)' };

export interface Frame {
  readonly seconds: number;
  readonly blob: Blob;
}

/** One of several equal spans of a video's time, from 0. */
export interface Part {
  readonly part: number;
  readonly parts: number;
}

interface Span {
  readonly from: number;
  readonly to: number;
  readonly isFirst: boolean;
  /** Of the whole video. */
  readonly seconds: number;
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

/**
 * The stretch that runs across the end of a span belongs to that span, and the next one leaves it out. Whoever takes a
 * sample must close it.
 */
async function* sharpestFrames(
  sink: VideoSampleSink,
  { from, to, isFirst, seconds }: Span,
): AsyncGenerator<VideoSample> {
  let stretch: { meter: MotionMeter; start: number; isOwn: boolean } | undefined;
  let best: { sample: VideoSample; sharpness: number } | undefined;
  let [judgedAt, end] = [-Infinity, NaN];
  for await (const sample of sink.samples(from)) {
    const { timestamp } = sample;
    end = timestamp + sample.duration;
    if (timestamp - judgedAt < MIN_FRAME_SECONDS) {
      sample.close();
      continue;
    }
    judgedAt = timestamp;
    const judged = reduced(await brightnessOf(sample), JUDGED_SIDE);
    const followed = reduced({ ...judged, offset: 0, pixelStride: 1, rowStride: judged.width }, FOLLOWED_SIDE);
    const moved = stretch?.meter.distanceTo(followed) ?? Infinity;
    const isLong = stretch !== undefined && timestamp - stretch.start >= seconds / FEWEST_STRETCHES;
    if (!stretch || moved >= (isLong ? 1 : STRETCH_MOTION * Math.max(followed.width, followed.height))) {
      if (best) yield best.sample;
      if (timestamp > to) return sample.close();
      best = undefined;
      stretch = { meter: new MotionMeter(followed), start: timestamp, isOwn: isFirst || stretch !== undefined };
    }
    const sharpness = sharpnessOf(judged);
    const isSharper = stretch.isOwn && (!best || sharpness > best.sharpness);
    (isSharper ? best?.sample : sample)?.close();
    if (isSharper) best = { sample, sharpness };
  }
  if (!(end >= to - MAX_MISSING_SHARE * seconds)) refuse('it is cut off');
  if (best) yield best.sample;
}

async function readPart(video: Blob, { part, parts }: Part, onProgress: (share: number) => void): Promise<Frame[]> {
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
    const [start, end] = [Math.max(0, await track.getFirstTimestamp()), await track.computeDuration()];
    const [seconds, frames] = [end - start, [] as Promise<Frame>[]];
    const used = seconds < SPLIT_SECONDS ? 1 : parts;
    if (part >= used) return [];
    const [from, to] = [part, part + 1].map((edge) => start + (seconds * edge) / used);
    for await (const sample of sharpestFrames(new VideoSampleSink(track), { from, to, seconds, isFirst: part === 0 })) {
      const [{ canvas }, { timestamp }] = [drawn(sample, Infinity), sample];
      sample.close();
      onProgress(Math.min(1, (timestamp - from) / (to - from)));
      // One frame is encoded while the next stretch is judged.
      await frames.at(-1);
      const encoding = canvas.convertToBlob({ type: 'image/jpeg', quality: JPEG_QUALITY });
      frames.push(encoding.then((blob) => ({ seconds: timestamp - start, blob })));
      checkCount(frames.length, MAX_POSED_PHOTOS, 'frames that differ, or more');
    }
    return await Promise.all(frames);
  } finally {
    input.dispose();
  }
}

export const readFrames = (
  { path, blob }: SourceFile,
  part: Part,
  onProgress: (share: number) => void,
): Promise<Frame[]> => naming(baseName(path), () => readPart(blob, part, onProgress));
