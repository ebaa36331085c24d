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
import { frameCount } from '../../geometry/pictures/video-size.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { splitJob } from '../../runtime/jobs.ts';
import { sceneBounds, visibleBounds } from '../../runtime/node-bounds.ts';
import { withPictureSeries } from '../../runtime/pictures/render-picture.ts';
import type { Picture, RenderOptions } from '../../runtime/pictures/render.ts';
import { poseInWorld } from '../../scene/anchors.ts';
import { pathThrough, turntable, type CameraPath } from '../../scene/camera-paths.ts';
import type { CameraPose } from '../../scene/document.ts';
import { poseOf } from '../../scene/imported-views.ts';
import { valueIn } from '../../scene/items.ts';
import { checked } from '../../scene/parse.ts';
import { cameraFor, poseFraming } from '../../scene/view-camera.ts';
import type { Workbench } from '../workbench.ts';
import { setTime, timelineSeconds } from '../../runtime/playback.ts';
import { videoSettingsSchema, type VideoOptions, type VideoSettings } from './video-settings.ts';

/** The first that the browser can encode. H.264 plays everywhere, but a Chromium without licensed codecs lacks it. */
const CODECS = ['avc', 'vp9', 'av1', 'vp8'] as const;

function startOf(
  { runtime, session }: Workbench,
  { width, height }: VideoSettings,
  camera: VideoOptions['camera'],
): CameraPose {
  const pose = session.getState().camera;
  if (camera === undefined) return pose;
  if (camera === 'framing') return poseFraming(sceneBounds(runtime), pose, width / height);
  const lens = { fieldOfViewRadians: 2 * Math.atan((camera.width * height) / width / (2 * camera.fx)) };
  return poseOf({ name: '', modelFromView: camera.worldFromView, lens }, sceneBounds(runtime));
}

function pathOf(workbench: Workbench, settings: VideoSettings, camera: VideoOptions['camera']): CameraPath {
  const { path } = settings;
  if (path === 'turntable') return turntable(startOf(workbench, settings, camera));
  const scene = workbench.scene;
  const views = path === 'views' ? scene.savedViews : path.map((id) => valueIn(scene, 'savedViews', id));
  if (views.length < 2) throw new RangeError('A path needs two saved views or more.');
  return pathThrough(views.map((view) => poseInWorld(scene, view)));
}

async function record(
  workbench: Workbench,
  settings: VideoSettings,
  { camera, ...look }: Pick<VideoOptions, 'camera' | 'background' | 'mode' | 'samples' | 'asInPage'>,
  render: (options: RenderOptions) => Promise<Picture>,
  context: JobContext,
): Promise<File> {
  const { width, height, framesPerSecond } = settings;
  const count = frameCount(settings);
  const { first, end } = settings.frames ?? { first: 0, end: count };
  if (first >= end || end > count) throw new RangeError(`The frames must be some of those from 0 to ${count - 1}.`);
  const path = pathOf(workbench, settings, camera);
  const quality = new Quality('very-high');
  const codec = await getFirstEncodableVideoCodec([...CODECS], { width, height, quality });
  if (!codec) throw new Error(`This browser cannot encode a video of ${width} x ${height} pixels.`);
  const format = codec === 'avc' ? new Mp4OutputFormat({ fastStart: 'in-memory' }) : new WebMOutputFormat();
  const output = new Output({ format, target: new BufferTarget() });
  const track = new VideoSampleSource({ codec, quality });
  output.addVideoTrack(track, { frameRate: framesPerSecond });

  // A turntable stops one frame short, so that it loops without a pause.
  const last = settings.path === 'turntable' ? count : count - 1;
  const [boxes, clipSeconds] = [
    visibleBounds(workbench.runtime),
    settings.animate ? timelineSeconds(workbench.runtime) : 0,
  ];
  const { timeline } = workbench.session.getState();
  try {
    await output.start();
    for (const [index, step] of splitJob(context, Array<number>(end - first).fill(1)).entries()) {
      step.signal.throwIfAborted();
      const frame = first + index;
      const timestamp = frame / framesPerSecond;
      if (clipSeconds > 0)
        setTime(
          workbench.runtime,
          timeline?.loop === false ? Math.min(timestamp, clipSeconds) : timestamp % clipSeconds,
        );
      const { pixels } = await render({
        ...look,
        ...step,
        camera: cameraFor(path(frame / last), width, height, boxes),
      });
      const sample = new VideoSample(pixels, {
        format: 'RGBX',
        codedWidth: width,
        codedHeight: height,
        timestamp: index / framesPerSecond,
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
export function recordVideo(
  workbench: Workbench,
  { signal, onProgress, camera, ...options }: VideoOptions = {},
): Promise<File> {
  const settings = checked(videoSettingsSchema, options, 'Cannot record the video');
  const { background = workbench.session.getState().background, samples, asInPage } = options;
  const { mode = workbench.scene.view.traced ? 'trace' : 'raster' } = options;
  return workbench.jobs.run(
    'Recording a video',
    (context) =>
      withPictureSeries(workbench.runtime, (render) =>
        record(workbench, settings, { camera, background, mode, samples, asInPage }, render, context),
      ),
    { signal, onProgress },
  );
}
