/** A runtime of its own that shows one streamed scene on a canvas, as a visitor's page would. */
import type { Camera } from '../../geometry/cameras/camera.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { download } from '../../runtime/downloads/download.ts';
import { showDocument } from '../../runtime/open-document.ts';
import type { ConnectionOptions } from '../../runtime/connection.ts';
import { SceneRuntime } from '../../runtime/scene-runtime.ts';
import {
  DEFAULT_POSE,
  DOCUMENT_VERSION,
  EMPTY_SCENE,
  IDENTITY_TRANSFORM,
  type CameraPose,
} from '../../scene/document.ts';
import { STANDING_ROTATIONS } from '../../scene/placement.ts';
import { hashBlob } from '../../storage/hash.ts';

export const [WIDTH, HEIGHT] = [1920, 1080];
/** The garden has +Z up. */
export const ROTATION = STANDING_ROTATIONS['+z'];
export const WORLD_FROM_GARDEN = mat4.compose([0, 0, 0], ROTATION, [1, 1, 1]);
/** A target this far away gives the trainers' near plane. */
export const TARGET_DISTANCE = 10;

export function poseOf({ worldFromView, height, fy }: Camera): CameraPose {
  const placed = mat4.multiply(WORLD_FROM_GARDEN, worldFromView);
  const position = mat4.column(placed, 3);
  const target = vec3.add(position, vec3.scale(mat4.column(placed, 2), TARGET_DISTANCE));
  return { ...DEFAULT_POSE, position, target, fieldOfViewDegrees: (Math.atan(height / 2 / fy) * 360) / Math.PI };
}

export interface Stage {
  readonly runtime: SceneRuntime;
  open(url: string, camera: CameraPose): Promise<void>;
  /** Throws the first alert. */
  requireNoAlert(): void;
}

/** Every frame has the full size. `onFrame` is called while the canvas can be read. */
export async function createStage(
  canvas: HTMLCanvasElement,
  options: ConnectionOptions,
  onFrame: () => void,
): Promise<Stage> {
  const runtime = new SceneRuntime();
  const { device } = (await runtime.start(options)).gpu;
  const context = Object.assign(canvas, { width: WIDTH, height: HEIGHT }).getContext('webgpu')!;
  context.configure({
    device,
    format: 'rgba8unorm',
    usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT,
  });
  runtime.session.setState({ steadyFrameRate: false, bvhView: { costMap: false, quality: 'fast', lazy: true } });
  runtime.screen.attach({
    present({ gpu, frame }) {
      gpu.submit('present', (recorder) =>
        recorder.encoder.copyTextureToTexture(
          { texture: recorder.use(frame.color) },
          { texture: context.getCurrentTexture() },
          [WIDTH, HEIGHT],
        ),
      );
      onFrame();
    },
  });
  runtime.screen.resize(WIDTH, HEIGHT);
  return {
    runtime,
    async open(url, camera) {
      const [entry, blob] = ['lod-meta.json', await download(url)];
      const assets = { a: { entry, files: { [entry]: await hashBlob(blob) }, url, options: { streamed: true } } };
      const node = {
        ...IDENTITY_TRANSFORM,
        id: 'n',
        name: entry,
        asset: 'a',
        rotation: ROTATION,
        visible: true,
        wireframe: false,
      };
      await showDocument(
        runtime,
        { ...EMPTY_SCENE, version: DOCUMENT_VERSION, assets, nodes: [node], camera },
        async () => blob,
      );
    },
    requireNoAlert() {
      const [alert] = runtime.session.getState().alerts;
      if (alert) throw new Error(alert.message);
    },
  };
}
