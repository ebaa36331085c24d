import type { Primitive } from '../../geometry/mesh.ts';
import type { RenderRequest } from '../gpu/kernels.ts';
import { SOLID_ALPHA, type GpuMaterial } from './gpu-materials.ts';

export const COLOR_FORMAT = 'rgba8unorm';
export const DEPTH_FORMAT = 'depth32float';
export const SAMPLE_COUNT = 4;

/** All that tells one pipeline from another. Equal variants are the same object, so they can key a map. */
export interface Variant {
  readonly shader: 'surface' | 'wireframe' | 'lines' | 'points';
  readonly alpha: 'opaque' | 'mask' | 'blend';
  readonly textured: boolean;
  readonly cull: GPUCullMode;
}

/** The draws that show one part. */
export interface Passes {
  /** Writes depth, so it needs no order. */
  readonly solid?: Variant;
  /** Drawn in this order, after all that is solid, and far parts first. */
  readonly blended: readonly Variant[];
  readonly wireframe?: Variant;
}

const variants = new Map<string, Variant>();

function variant(shader: Variant['shader'], alpha: Variant['alpha'], textured: boolean, cull: GPUCullMode): Variant {
  const key = `${shader} ${alpha} ${textured} ${cull}`;
  if (!variants.has(key)) variants.set(key, { shader, alpha, textured, cull });
  return variants.get(key)!;
}

export function passesFor(kind: Primitive['kind'], { source, textured }: GpuMaterial, mirrored: boolean): Passes {
  const blends = source.alphaMode === 'blend';
  const hasSolid = !blends || source.baseColor[3] >= SOLID_ALPHA;
  if (kind !== 'triangles') {
    return {
      solid: hasSolid ? variant(kind, 'opaque', false, 'none') : undefined,
      blended: blends ? [variant(kind, 'blend', false, 'none')] : [],
    };
  }
  const [outsideOnly, insideOnly] = mirrored ? (['front', 'back'] as const) : (['back', 'front'] as const);
  const cull = source.doubleSided ? 'none' : outsideOnly;
  // The far side of a closed shape is its inside, so that is blended first.
  const blendedSides = source.doubleSided ? [insideOnly, outsideOnly] : [outsideOnly];
  return {
    solid: hasSolid ? variant('surface', source.alphaMode === 'opaque' ? 'opaque' : 'mask', textured, cull) : undefined,
    blended: blends ? blendedSides.map((side) => variant('surface', 'blend', textured, side)) : [],
    wireframe: variant('wireframe', 'blend', false, cull),
  };
}

const OVER: GPUBlendState = {
  color: { srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' },
  alpha: { srcFactor: 'zero', dstFactor: 'one' },
};

export function pipelineRequest({ shader, alpha, textured, cull }: Variant): RenderRequest {
  const blends = alpha === 'blend';
  return {
    name: `raster/${shader}`,
    conditions: { TEXTURED: textured, MASK: alpha === 'mask', BLEND: blends },
    vertex: { entryPoint: 'vertexMain' },
    fragment: { entryPoint: 'fragmentMain', targets: [{ format: COLOR_FORMAT, blend: blends ? OVER : undefined }] },
    primitive: { cullMode: cull },
    depthStencil: {
      format: DEPTH_FORMAT,
      depthWriteEnabled: !blends,
      // A blended decal in the plane of a wall, and a wireframe on its own surface, must pass.
      depthCompare: blends ? 'greater-equal' : 'greater',
      depthBias: blends ? 4 : 0,
    },
    multisample: { count: SAMPLE_COUNT },
  };
}
