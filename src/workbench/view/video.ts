import {
  BufferTarget,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  Quality,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from 'mediabunny';
import type { JobContext } from '../../geometry/work/control.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { visibleBounds } from '../../runtime/node-bounds.ts';
import { render, type RenderOptions } from '../../runtime/pictures/render.ts';
import { poseInWorld } from '../../scene/anchors.ts';
import { pathThrough, turntable, type CameraPath } from '../../scene/camera-paths.ts';
import { valueIn } from '../../scene/items.ts';
import { checked } from '../../scene/parse.ts';
import { cameraFor } from '../../scene/view-camera.ts';
import type { Workbench } from '../workbench.ts';
import { setTime, timelineSeconds } from '../../runtime/playback.ts';
import { videoSettingsSchema, type VideoOptions, type VideoSettings } from './video-settings.ts';

/** The first that the browser can encode. H.264 plays everywhere, but a Chromium without licensed codecs lacks it. */
const CODECS = ['avc', 'vp9', 'av1', 'vp8'] as const;

function pathOf(workbench: Workbench, path: VideoSettings['path']): CameraPath {
  if (path === 'turntable') return turntable(workbench.session.getState().camera);
  const scene = workbench.scene;
  const views = path === 'views' ? scene.savedViews : path.map((id) => valueIn(scene, 'savedViews', id));
  if (views.length < 2) throw new RangeError('A path needs two saved views or more.');
  return pathThrough(views.map((view) => poseInWorld(scene, view)));
}

async function record(
  workbench: Workbench,
  settings: VideoSettings,
  look: RenderOptions,
  context: JobContext,
): Promise<File> {
  const { width, height, seconds, framesPerSecond } = settings;
  const path = pathOf(workbench, settings.path);
  const quality = new Quality('very-high');
  const codec = await getFirstEncodableVideoCodec([...CODECS], { width, height, quality });
  if (!codec) throw new Error(`This browser cannot encode a video of ${width} x ${height} pixels.`);
  const format = codec === 'avc' ? new Mp4OutputFormat({ fastStart: 'in-memory' }) : new WebMOutputFormat();
  const output = new Output({ format, target: new BufferTarget() });
  const track = new VideoSampleSource({ codec, quality });
  output.addVideoTrack(track, { frameRate: framesPerSecond });

  const count = Math.max(2, Math.round(seconds * framesPerSecond));
  // A turntable stops one frame short, so that it loops without a pause.
  const last = settings.path === 'turntable' ? count : count - 1;
  const [boxes, clipSeconds] = [
    visibleBounds(workbench.runtime),
    settings.animate ? timelineSeconds(workbench.runtime) : 0,
  ];
  const { timeline } = workbench.session.getState();
  try {
    await output.start();
    for (const [frame, step] of splitJob(context, Array<number>(count).fill(1)).entries()) {
      step.signal.throwIfAborted();
      const timestamp = frame / framesPerSecond;
      if (clipSeconds > 0)
        setTime(
          workbench.runtime,
          timeline?.loop === false ? Math.min(timestamp, clipSeconds) : timestamp % clipSeconds,
        );
      const { pixels } = await render(workbench.runtime, {
        ...look,
        ...step,
        camera: cameraFor(path(frame / last), width, height, boxes),
      });
      const sample = new VideoSample(pixels, {
        format: 'RGBX',
        codedWidth: width,
        codedHeight: height,
        timestamp,
        duration: 1 / framesPerSecond,
      });
      await track.add(sample).finally(() => sample.close());
      step.onProgress(1);
    }
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  } finally {
    if (clipSeconds > 0) setTime(workbench.runtime, timeline?.seconds);
  }
  const name = `${settings.path === 'turntable' ? 'turntable' : 'tour'}${format.fileExtension}`;
  return new File([output.target.buffer ?? new ArrayBuffer()], name, { type: format.mimeType });
}

/** Draws each frame off screen, however long that takes, so the video is smooth on any GPU. */
export function recordVideo(workbench: Workbench, { signal, ...options }: VideoOptions = {}): Promise<File> {
  const settings = checked(videoSettingsSchema, options, 'Cannot record the video');
  const { background = workbench.session.getState().background, samples } = options;
  const { mode = workbench.scene.view.traced ? 'trace' : 'raster' } = options;
  return workbench.jobs.run(
    'Recording a video',
    (context) => record(workbench, settings, { background, mode, samples }, context),
    { signal },
  );
}
