import type { Primitive } from '../../geometry/meshes/mesh.ts';
import type { RenderRequest } from '../gpu/kernels.ts';
import { SOLID_ALPHA, type GpuMaterial } from './gpu-materials.ts';

export const COLOR_FORMAT = 'rgba8unorm';
export const DEPTH_FORMAT = 'depth32float';
export const SAMPLE_COUNT = 4;

/** All that tells one pipeline from another. Equal variants are the same object, so they can key a map. */
export interface Variant {
  readonly shader: 'surface' | 'wireframe' | 'lines' | 'curves';
  /** `peel` draws the nearest see-through layer that is left, and `remainder` blends all those that are. */
  readonly alpha: 'opaque' | 'mask' | 'blend' | 'peel' | 'remainder';
  readonly textured: boolean;
  readonly cull: GPUCullMode;
  /** Of solid triangles, which the test of the section planes would otherwise slow for nothing. */
  readonly cut: boolean;
  /** Of triangles: their material's. */
  readonly effects: GpuMaterial['effects'];
}

/** The draws that show one piece. */
export interface Passes {
  /** Writes depth, so it needs no order. */
  readonly solid?: Variant;
  /** Drawn in this order, after all that is solid, and far pieces first. */
  readonly blended: readonly Variant[];
  readonly wireframe?: Variant;
}

/** What the section planes do to a picture: an `open` cut, which has no cap, lets one see inside. */
export type Cutting = 'none' | 'capped' | 'open';

const variants = new Map<string, Variant>();

function variant(
  shader: Variant['shader'],
  alpha: Variant['alpha'],
  textured: boolean,
  cull: GPUCullMode,
  effects = '',
  cut = false,
): Variant {
  const key = `${shader} ${alpha} ${textured} ${cull} ${cut} ${effects}`;
  if (!variants.has(key)) variants.set(key, { shader, alpha, textured, cull, cut, effects });
  return variants.get(key)!;
}

/** Of opaque triangles without textures, single-sided and double-sided: those of most assemblies and scans. */
export const plainVariants = (): Variant[] =>
  (['back', 'none'] as const).map((cull) => variant('surface', 'opaque', false, cull));

export const withAlpha = ({ shader, textured, cull, effects }: Variant, alpha: Variant['alpha']): Variant =>
  variant(shader, alpha, textured, cull, effects);

function choosePasses(
  shader: Variant['shader'],
  { source, textured, effects }: GpuMaterial,
  mirrored: boolean,
  cutting: Cutting,
  showsGlass: boolean,
): Passes {
  const isGlass = showsGlass && shader === 'surface' && !source.unlit && !!source.transmission;
  const blends = isGlass || source.alphaMode === 'blend';
  const hasSolid = !blends || (!isGlass && source.baseColor[3] >= SOLID_ALPHA);
  if (shader !== 'surface') {
    return {
      solid: hasSolid ? variant(shader, 'opaque', false, 'none') : undefined,
      blended: blends ? [variant(shader, 'blend', false, 'none')] : [],
    };
  }
  const [outsideOnly, insideOnly] = mirrored ? (['front', 'back'] as const) : (['back', 'front'] as const);
  // A volume's thickness covers the whole way through it, so its far side must not absorb again.
  const showsBacks = (source.doubleSided && !(isGlass && source.volume)) || cutting === 'open';
  const cull = showsBacks ? 'none' : outsideOnly;
  // The far side of a closed shape is its inside, so that is blended first.
  const blendedSides = showsBacks ? [insideOnly, outsideOnly] : [outsideOnly];
  const solidAlpha = source.alphaMode === 'opaque' ? 'opaque' : 'mask';
  return {
    solid: hasSolid ? variant(shader, solidAlpha, textured, cull, effects, cutting !== 'none') : undefined,
    blended: blends ? blendedSides.map((side) => variant(shader, 'blend', textured, side, effects)) : [],
    wireframe: variant('wireframe', 'blend', false, cull),
  };
}

/** `engine/points` draws those. */
const NO_PASSES: Passes = { blended: [] };
const chosenPasses = new WeakMap<GpuMaterial, Map<string, Passes>>();

/** Remembered, since it is asked for every batch in every frame. Without `showsGlass`, glass is drawn solid. */
export function passesFor(
  { kind, strands }: Primitive,
  material: GpuMaterial,
  mirrored: boolean,
  cutting: Cutting,
  showsGlass = true,
): Passes {
  if (kind === 'points') return NO_PASSES;
  const shader = kind === 'triangles' ? 'surface' : strands ? 'curves' : kind;
  const key = `${shader} ${mirrored} ${cutting} ${showsGlass}`;
  const known = chosenPasses.get(material) ?? chosenPasses.set(material, new Map()).get(material)!;
  return known.get(key) ?? known.set(key, choosePasses(shader, material, mirrored, cutting, showsGlass)).get(key)!;
}

const OVER: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };

export const MULTISAMPLED = { vertex: { entryPoint: 'vertexMain' }, multisample: { count: SAMPLE_COUNT } };

export const colorStage = (target: Omit<GPUColorTargetState, 'format'> = {}): RenderRequest['fragment'] => ({
  entryPoint: 'fragmentMain',
  targets: [{ format: COLOR_FORMAT, ...target }],
});

const DEPTH_STATES: Record<Variant['alpha'], Omit<GPUDepthStencilState, 'format'>> = {
  opaque: { depthWriteEnabled: true, depthCompare: 'greater' },
  mask: { depthWriteEnabled: true, depthCompare: 'greater' },
  // A blended decal in the plane of a wall, and a wireframe on its own surface, must pass.
  blend: { depthWriteEnabled: false, depthCompare: 'greater-equal', depthBias: 4 },
  peel: { depthWriteEnabled: true, depthCompare: 'greater' },
  remainder: { depthWriteEnabled: true, depthCompare: 'always' },
};

/** The conditions of `raster/surface` that hold for a whole scene. */
export type SceneConditions = Readonly<Partial<Record<'MESH_VIEW' | 'LIGHT_SHADOWS', true>>>;

export function pipelineRequest(
  { shader, alpha, textured, cull, cut, effects }: Variant,
  ofScene: SceneConditions = {},
): RenderRequest {
  const [MASK, PEEL] = [alpha === 'mask', alpha === 'peel' || alpha === 'remainder'];
  const BLEND = PEEL || alpha === 'blend';
  const CUT = cut || BLEND;
  const PARTIAL = MASK || CUT || shader !== 'surface';
  const ofEffects = Object.fromEntries(effects.match(/\w+/g)?.map((name) => [name, true]) ?? []);
  // Peeling takes the texture binding that the shadow maps would need.
  const ofLook = shader === 'surface' && { ...ofScene, ...(PEEL && ofScene.LIGHT_SHADOWS && { LIGHT_SHADOWS: false }) };
  return {
    ...MULTISAMPLED,
    name: `raster/${shader === 'curves' ? 'lines' : shader}`,
    conditions: {
      TEXTURED: textured,
      ROUND: shader === 'curves',
      MASK,
      BLEND,
      PEEL,
      CUT,
      PARTIAL,
      ...ofEffects,
      ...ofLook,
    },
    fragment: colorStage({ blend: BLEND && alpha !== 'peel' ? { color: OVER, alpha: OVER } : undefined }),
    primitive: { cullMode: cull },
    depthStencil: { format: DEPTH_FORMAT, ...DEPTH_STATES[alpha] },
  };
}

export const BACKDROP_PIPELINE: RenderRequest = {
  ...MULTISAMPLED,
  name: 'raster/backdrop',
  fragment: colorStage(),
  depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: false, depthCompare: 'equal' },
};
