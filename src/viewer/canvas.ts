import { watchCanvasSize } from '../controls/canvas-size.ts';
import type { Point } from '../controls/screen.ts';
import { rayThrough, viewDepthOf } from '../geometry/cameras/camera.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { ShownFrame } from '../runtime/frames/screen.ts';
import type { SceneRuntime } from '../runtime/scene-runtime.ts';

/** A phone's finer pixels cost more than they show. */
const MAX_PIXEL_RATIO = 2;

/** Copies the runtime's frames to a canvas until `signal` aborts. `onFrame` follows each. */
export function showOn(
  canvas: HTMLCanvasElement,
  { screen }: SceneRuntime,
  onFrame: (shown: ShownFrame) => void,
  signal: AbortSignal,
): void {
  const context = canvas.getContext('webgpu')!;
  let configured: GPUDevice | undefined;
  const present = (shown: ShownFrame): void => {
    const [{ device }, texture] = [shown.gpu, shown.frame.color.raw];
    const { width, height, format } = texture;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (device !== configured)
      context.configure({ device, format, usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT });
    configured = device;
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToTexture({ texture }, { texture: context.getCurrentTexture() }, { width, height });
    device.queue.submit([encoder.finish()]);
    onFrame(shown);
  };
  const resize = (widthPx: number, heightPx: number): void => {
    const scale = Math.min(1, MAX_PIXEL_RATIO / devicePixelRatio);
    screen.resize(Math.ceil(widthPx * scale), Math.ceil(heightPx * scale));
  };
  watchCanvasSize(canvas, resize, signal);
  signal.addEventListener('abort', screen.attach({ present }));
}

/** The surface that the last frame shows at a point of the canvas. It reads the frame's depth, and so needs no BVH. */
export async function surfaceAt(
  canvas: HTMLCanvasElement,
  runtime: SceneRuntime,
  at: Point,
): Promise<Vec3 | undefined> {
  const engine = await runtime.engine();
  const [across, down] = [at[0] / canvas.clientWidth, at[1] / canvas.clientHeight];
  const read = async (): Promise<Vec3 | undefined> => {
    if (!engine.frames.last || !(across >= 0 && across < 1 && down >= 0 && down < 1)) return undefined;
    const { frame, camera } = engine.frames.last;
    const { width, height } = frame.depth.raw;
    const pixel = { x: Math.floor(across * width), y: Math.floor(down * height), width: 1, height: 1 };
    const [stored] = new Float32Array(
      await engine.gpu.submit('read depth', (recorder) => recorder.readTexture(frame.depth, pixel)),
    );
    const { origin, direction } = rayThrough(camera, across * camera.width, down * camera.height);
    return stored > 0 ? vec3.add(origin, vec3.scale(direction, viewDepthOf(camera, stored))) : undefined;
  };
  return engine.unlessLost(engine.inTurn(read));
}
