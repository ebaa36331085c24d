import type { Camera } from '../../geometry/cameras/camera.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { TextureHandle } from '../gpu/handle.ts';
import type { RenderKernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { Draw } from './draw-list.ts';
import { bindMaterial, type GpuMaterial } from './gpu-materials.ts';
import type { LastingBindings } from './lasting-bindings.ts';
import type { Variant } from './pipelines.ts';

/** What the passes of one picture share. */
export interface Drawing {
  readonly recorder: Recorder;
  readonly camera: Camera;
  /** Of group 0. */
  readonly shared: Bindings;
  readonly kernelOf: (variant: Variant) => RenderKernel;
}

export function clearedColor(
  recorder: Recorder,
  color: TextureHandle,
  clearValue: number[] = [0, 0, 0, 0],
): GPURenderPassColorAttachment[] {
  return [{ view: recorder.use(color).createView(), clearValue, loadOp: 'clear', storeOp: 'store' }];
}

export function clearedDepth(
  recorder: Recorder,
  depth: TextureHandle,
  depthClearValue = 0,
): GPURenderPassDepthStencilAttachment {
  return { view: recorder.use(depth).createView(), depthClearValue, depthLoadOp: 'clear', depthStoreOp: 'store' };
}

/** Runs a shader that has no geometry of its own on every pixel. */
export function coverPicture(
  { recorder, shared }: Drawing,
  pass: GPURenderPassEncoder,
  kernel: RenderKernel,
  own?: Bindings,
): void {
  pass.setPipeline(kernel.pipeline);
  pass.setBindGroup(0, recorder.bindGroup(kernel, 0, { ...shared, ...own }));
  pass.draw(3);
}

export function encodeDraws(
  { recorder, camera, shared, kernelOf }: Drawing,
  pass: GPURenderPassEncoder,
  draws: readonly Draw[],
): void {
  const groups = new Map<RenderKernel, { shared: GPUBindGroup; ofMaterials: Map<GpuMaterial, GPUBindGroup> }>();
  let boundKernel: RenderKernel | undefined;
  let boundMaterial: GpuMaterial | undefined;
  let boundVertices: LastingBindings | undefined;
  let boundColumns: Draw['columnsPx'];
  const keepTo = (columnsPx: Draw['columnsPx']): void => {
    if (columnsPx === boundColumns) return;
    const [left, right] = columnsPx ?? [0, camera.width];
    pass.setScissorRect(left, 0, right - left, camera.height);
    boundColumns = columnsPx;
  };
  for (const { variant, piece, elementCount, material, firstInstance, instanceCount, columnsPx } of draws) {
    keepTo(columnsPx);
    const kernel = kernelOf(variant);
    if (kernel !== boundKernel) {
      if (!groups.has(kernel))
        groups.set(kernel, { shared: recorder.bindGroup(kernel, 0, shared), ofMaterials: new Map() });
      pass.setPipeline(kernel.pipeline);
      pass.setBindGroup(0, groups.get(kernel)!.shared);
    }
    if (kernel !== boundKernel || material !== boundMaterial)
      bindMaterial(recorder, pass, kernel, material, groups.get(kernel)!.ofMaterials);
    const { kind, indices, firstElement = 0 } = piece.geometry;
    if (kernel !== boundKernel || piece.vertices !== boundVertices) {
      pass.setIndexBuffer(indices.raw, 'uint32');
      piece.vertices.bind(recorder, pass, kernel);
    }
    boundKernel = kernel;
    boundMaterial = material;
    boundVertices = piece.vertices;
    const corners = kind === 'lines' ? 6 : 3;
    const [count, first] = [corners * elementCount, corners * firstElement];
    if (variant.shader === 'surface') pass.drawIndexed(count, instanceCount, first, 0, firstInstance);
    else pass.draw(count, instanceCount, first, firstInstance);
  }
  keepTo(undefined);
}
