/**
 * Fills the cuts that section planes make. A point of a plane is inside a closed body if a ray from it leaves the body
 * more often than it enters. For an open body, six rays estimate the generalised winding number, which must pass a half.
 */
import type { Gpu } from '../gpu/gpu.ts';
import type { RenderKernel, RenderRequest } from '../gpu/kernels.ts';
import { cutsInView, type Cut } from './cap-cuts.ts';
import { clearedColor, coverPicture, type Drawing } from './encode-draws.ts';
import type { FrameMemory } from './frame-memory.ts';
import type { MeshView } from './mesh-view.ts';
import { COLOR_FORMAT, colorStage, DEPTH_FORMAT, MULTISAMPLED } from './pipelines.ts';

/** Finds the caps in a pass of its own. What it returns lights them in the picture's pass, after the solid surfaces. */
export type DrawCaps = (
  drawing: Drawing,
  memory: FrameMemory,
  view: MeshView,
) => ((pass: GPURenderPassEncoder) => void) | undefined;

/** The stencil of a count of zero. */
const ZERO = 128;
/** Without its two low bits, a stencil exceeds `ZERO` from a count of 4 on: more than half of six. */
const MAJORITY_MASK = 0xfc;

const countPipeline = (frontFace: GPUFrontFace): RenderRequest => ({
  ...MULTISAMPLED,
  name: 'raster/cap_count',
  fragment: colorStage({ writeMask: 0 }),
  primitive: { frontFace },
  depthStencil: {
    format: 'stencil8',
    stencilFront: { passOp: 'increment-wrap' },
    stencilBack: { passOp: 'decrement-wrap' },
  },
});

function fillPipeline(stencilReadMask: number): RenderRequest {
  const tinted = { srcFactor: 'constant', dstFactor: 'one-minus-src-alpha' } as const;
  const testAndReset = { compare: 'less', failOp: 'replace', passOp: 'replace' } as const;
  return {
    ...MULTISAMPLED,
    name: 'raster/cap_fill',
    fragment: colorStage({ blend: { color: tinted, alpha: tinted } }),
    depthStencil: { format: 'stencil8', stencilFront: testAndReset, stencilBack: testAndReset, stencilReadMask },
  };
}

const LIGHT_PIPELINE: RenderRequest = {
  ...MULTISAMPLED,
  name: 'raster/cap_light',
  fragment: colorStage(),
  depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'always' },
};

export async function prepareCaps(gpu: Gpu): Promise<DrawCaps> {
  const requests = [
    countPipeline('ccw'),
    countPipeline('cw'),
    fillPipeline(0xff),
    fillPipeline(MAJORITY_MASK),
    LIGHT_PIPELINE,
  ];
  const [countAnticlockwise, countClockwise, fillClosed, fillOpen, light] = await Promise.all(
    requests.map((request) => gpu.kernels.render(request)),
  );

  function encode({ recorder, shared }: Drawing, pass: GPURenderPassEncoder, cuts: readonly Cut[]): void {
    const groups = new Map<RenderKernel, GPUBindGroup>();
    const switchTo = (kernel: RenderKernel): void => {
      if (!groups.has(kernel)) groups.set(kernel, recorder.bindGroup(kernel, 0, shared));
      pass.setPipeline(kernel.pipeline);
      pass.setBindGroup(0, groups.get(kernel));
    };
    let firstRay = 0;
    pass.setStencilReference(ZERO);
    for (const { body, pieces, section, rect, color, rays, isReversed, leansLeft } of cuts) {
      pass.setScissorRect(rect.x, rect.y, rect.width, rect.height);
      rays.forEach(({ length }, side) => {
        if (length === 0) return;
        // Seen from the side that is cut away, a ray into the kept side leaves through the backs of triangles.
        const count = isReversed === (side === 1) ? countAnticlockwise : countClockwise;
        switchTo(count);
        for (const { vertices, geometry } of pieces) {
          vertices.bind(recorder, pass, count);
          pass.setIndexBuffer(geometry.indices.raw, 'uint32');
          pass.drawIndexed(3 * geometry.elementCount, length, 3 * (geometry.firstElement ?? 0), 0, firstRay);
        }
        firstRay += length;
      });
      switchTo(body.isClosed ? fillClosed : fillOpen);
      pass.setBlendConstant([...color, 1]);
      pass.draw(3, 1, 0, 2 * section + Number(leansLeft));
    }
  }

  return (drawing, memory, view) => {
    const cuts = cutsInView(view);
    if (cuts.length === 0) return undefined;
    const { recorder, camera } = drawing;
    const clipFromPrimitives = memory.written('cap rays', new Float32Array(cuts.flatMap(({ rays }) => rays.flat(2))));
    const capColors = memory.attachment('cap colour', camera, COLOR_FORMAT);
    const stencil = recorder.use(memory.attachment('cap counts', camera, 'stencil8')).createView();
    recorder.stage('caps');
    recorder.renderPass(
      {
        colorAttachments: clearedColor(recorder, capColors),
        depthStencilAttachment: {
          view: stencil,
          stencilClearValue: ZERO,
          stencilLoadOp: 'clear',
          stencilStoreOp: 'discard',
        },
      },
      (pass) => encode({ ...drawing, shared: { ...drawing.shared, clipFromPrimitives } }, pass, cuts),
    );
    return (pass) => coverPicture(drawing, pass, light, { capColors });
  };
}
