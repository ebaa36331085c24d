/** Cuts a video into stretches of equal motion, and keeps the sharpest frame of each. */
import { BlobSource, Input, MATROSKA, MP4, QTFF, VideoSampleSink, WEBM, type VideoSample } from 'mediabunny';
import { refuse } from '../../formats/format-error.ts';
import { greyOf, MotionMeter, sharpnessOf } from './frame-measures.ts';

/** Frames are judged at this size, and followed at a quarter of it. */
const [JUDGED_SIDE, FOLLOWED_FACTOR] = [512, 4];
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

/** Draws frames upright, at one size. */
function canvasFor({ displayWidth, displayHeight }: VideoSample, maxSide: number): OffscreenCanvasRenderingContext2D {
  const zoom = Math.min(1, maxSide / Math.max(displayWidth, displayHeight));
  const canvas = new OffscreenCanvas(Math.ceil(zoom * displayWidth), Math.ceil(zoom * displayHeight));
  return canvas.getContext('2d', { willReadFrequently: true, alpha: false })!;
}

async function* sharpestFrames(
  samples: AsyncIterable<VideoSample>,
  seconds: number,
  onProgress: (share: number) => void,
): AsyncGenerator<Frame> {
  let small: OffscreenCanvasRenderingContext2D | undefined;
  let stretch: { meter: MotionMeter; start: number } | undefined;
  let best: { sample: VideoSample; index: number; sharpness: number } | undefined;
  const encodeBest = async (): Promise<Frame> => {
    const { sample, index } = best!;
    const whole = canvasFor(sample, Infinity);
    sample.draw(whole, 0, 0);
    sample.close();
    best = undefined;
    return { index, blob: await whole.canvas.convertToBlob({ type: 'image/jpeg', quality: JPEG_QUALITY }) };
  };
  let [index, judgedAt, end] = [-1, -Infinity, NaN];
  for await (const sample of samples) {
    index++;
    end = sample.timestamp + sample.duration;
    if (sample.timestamp - judgedAt < MIN_FRAME_SECONDS) {
      sample.close();
      continue;
    }
    judgedAt = sample.timestamp;
    small ??= canvasFor(sample, JUDGED_SIDE);
    const { width, height } = small.canvas;
    sample.draw(small, 0, 0, width, height);
    const pixels = small.getImageData(0, 0, width, height);
    const grey = greyOf(pixels, Math.ceil((FOLLOWED_FACTOR * Math.max(width, height)) / JUDGED_SIDE));
    const moved = stretch?.meter.distanceTo(grey) ?? Infinity;
    const isLong = stretch !== undefined && judgedAt - stretch.start >= seconds / FEWEST_STRETCHES;
    if (moved >= (isLong ? 1 : STRETCH_MOTION * Math.max(grey.width, grey.height))) {
      if (best) yield encodeBest();
      stretch = { meter: new MotionMeter(grey), start: judgedAt };
      onProgress(judgedAt / seconds);
    }
    const sharpness = sharpnessOf(pixels);
    const isSharper = !best || sharpness > best.sharpness;
    (isSharper ? best?.sample : sample)?.close();
    if (isSharper) best = { sample, index, sharpness };
  }
  if (!(end >= MIN_DECODED_SHARE * seconds)) refuse('it is cut off');
  if (best) yield encodeBest();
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
    const frames: Frame[] = [];
    const samples = new VideoSampleSink(track).samples();
    for await (const frame of sharpestFrames(samples, await track.computeDuration(), onProgress)) {
      if (frames.push(frame) > maxFrames) refuse(`it needs over ${maxFrames} frames. Cut it into shorter videos`);
    }
    return frames;
  } finally {
    input.dispose();
  }
}
