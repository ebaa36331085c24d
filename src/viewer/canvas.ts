import { watchCanvasSize } from '../controls/canvas-size.ts';
import type { Point } from '../controls/screen.ts';
import { rayThrough, viewDepthOf } from '../geometry/cameras/camera.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { Vec3 } from '../geometry/maths/vec3.ts';
import type { ShownFrame } from '../runtime/frames/screen.ts';
import type { SceneRuntime } from '../runtime/scene-runtime.ts';

/** A phone's finer pixels cost more than they show. */
const MAX_PIXEL_RATIO = 2;

/** One triangle over the whole canvas. A plain `copyTextureToTexture` into a canvas crashes Firefox on Linux. */
const COPY_SHADER = `
@group(0) @binding(0) var frame: texture_2d<f32>;
@vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}
@fragment fn pixel(@builtin(position) at: vec4f) -> @location(0) vec4f {
  return vec4f(textureLoad(frame, vec2u(at.xy), 0).rgb, 1.0);
}`;

function prepareCopy(device: GPUDevice, context: GPUCanvasContext): GPURenderPipeline {
  const [module, format] = [device.createShaderModule({ code: COPY_SHADER }), navigator.gpu.getPreferredCanvasFormat()];
  context.configure({ device, format });
  return device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format }] },
  });
}

/** Copies the runtime's frames to a canvas until `signal` aborts. `onFrame` follows each. */
export function showOn(
  canvas: HTMLCanvasElement,
  { screen }: SceneRuntime,
  onFrame: (shown: ShownFrame) => void,
  signal: AbortSignal,
): void {
  const context = canvas.getContext('webgpu')!;
  let copying: { readonly device: GPUDevice; readonly pipeline: GPURenderPipeline } | undefined;
  const present = (shown: ShownFrame): void => {
    const [{ device }, texture] = [shown.gpu, shown.frame.color.raw];
    const { width, height } = texture;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (device !== copying?.device) copying = { device, pipeline: prepareCopy(device, context) };
    const { pipeline } = copying;
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setPipeline(pipeline);
    const entries = [{ binding: 0, resource: texture.createView() }];
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.draw(3);
    pass.end();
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
