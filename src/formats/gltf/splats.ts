/** KHR_gaussian_splatting, and its drafts, whose attributes begin with an underscore and keep colour in `COLOR_0`. */
import { z } from 'zod';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { PartId } from '../../geometry/models/parts.ts';
import { SH_DC, shValueCount, type ShDegree, type SplatBlock, type SplatStream } from '../../geometry/splats/splats.ts';
import { srgbFromLinear } from '../../geometry/pictures/srgb.ts';
import { transformSplats } from '../../geometry/splats/transform-splats.ts';
import { checkShape } from '../bytes/json.ts';
import { refuse } from '../format-error.ts';
import { checkCount, checkInflation, MAX_SPLAT_SETS, MAX_SPLATS } from '../limits.ts';
import { checkIndices } from '../mesh/primitive.ts';
import { stepOf, type ReadContext } from '../reader.ts';
import { emptyBlock, inBlocks } from '../splat-blocks.ts';
import type { Accessors } from './accessors.ts';
import { pick } from './check.ts';
import { instancesOf, type NodeTree } from './nodes.ts';
import { partOfInstance, type GltfParts } from './parts.ts';
import type { Gltf, GltfPrimitive } from './schema.ts';
import { shAttributes, SPLAT_EXTENSION } from './splat-attributes.ts';

const settings = z.object({
  colorSpace: z.string().optional(),
  extensions: z.record(z.string(), z.unknown()).optional(),
});
const marked = z.object({ extensions: z.object({ [SPLAT_EXTENSION]: settings.optional() }).optional() });
const markedMeshes = z.object({ meshes: z.array(z.object({ primitives: z.array(marked).default([]) })).default([]) });

export interface SplatPrimitive extends GltfPrimitive {
  readonly isLinear: boolean;
}

/** The file without its splats, and the splats of each of its meshes. */
export function separateSplats(json: unknown, gltf: Gltf): { rest: Gltf; splats: SplatPrimitive[][] } {
  if (!gltf.extensionsUsed.includes(SPLAT_EXTENSION)) return { rest: gltf, splats: [] };
  const marks = checkShape(json, markedMeshes, 'valid glTF').meshes.map(({ primitives }) =>
    primitives.map(({ extensions }) => extensions?.[SPLAT_EXTENSION]),
  );
  if (marks.flat().some((mark) => Object.keys(mark?.extensions ?? {}).some((name) => name.includes('compression'))))
    refuse('its splats are compressed by an extension that Tessera does not read. Save them as SPZ or PLY');
  const meshes = gltf.meshes.map((mesh, m) => ({
    ...mesh,
    primitives: mesh.primitives.filter((_, p) => !marks[m][p]),
  }));
  const splats = gltf.meshes.map(({ primitives }, m) =>
    primitives.flatMap((each, p) =>
      marks[m][p] ? { ...each, isLinear: (marks[m][p].colorSpace ?? '').startsWith('lin') } : [],
    ),
  );
  return { rest: { ...gltf, meshes }, splats };
}

/** Takes the base colour to display space, and the rest by the slope there. */
function toDisplayColors({ dc, sh }: SplatBlock, width: number): void {
  for (let i = 0; i < dc.length; i++) {
    const linear = Math.max(0, SH_DC * dc[i] + 0.5);
    const slope = (srgbFromLinear(linear + 0.05) - srgbFromLinear(linear)) / 0.05;
    dc[i] = (srgbFromLinear(linear) - 0.5) / SH_DC;
    for (let at = i % 3; at < width; at += 3) sh![Math.floor(i / 3) * width + at] *= slope;
  }
}

function streamOf(
  { attributes, indices, isLinear }: SplatPrimitive,
  accessors: Accessors,
  context: ReadContext,
): SplatStream {
  const find = (name: string): number | undefined =>
    attributes[`${SPLAT_EXTENSION}:${name}`] ?? attributes[`_${name}`] ?? attributes[name];
  const need = (name: string): number => find(name) ?? refuse(`its splats have no ${name}`);
  const stored = accessors.count(need('POSITION'));
  const read = (name: string, width: number): Float32Array => accessors.floats(need(name), width, stored);
  const hasAll = (degree: ShDegree): boolean => shAttributes(degree).every((name) => find(name) !== undefined);
  const shDegree = ([3, 2, 1] as const).find(hasAll) ?? 0;
  const [positions, scales, rotations] = [read('POSITION', 3), read('SCALE', 3), read('ROTATION', 4)];
  const harmonics = shAttributes(shDegree).map((name) => read(name, 3));
  const dc = find('SH_DEGREE_0_COEF_0') === undefined ? undefined : read('SH_DEGREE_0_COEF_0', 3);
  const opacities = find('OPACITY') === undefined ? undefined : read('OPACITY', 1);
  const colors = dc && opacities ? [] : read('COLOR_0', 4);
  // For a while, the drafts stored the logarithm.
  const isLogarithmic = scales.some((value) => value < 0);
  const order = indices === undefined ? undefined : accessors.indices(indices);
  if (order) checkIndices(order, stored);
  const width = shValueCount(shDegree);

  const decode = (first: number, count: number): SplatBlock => {
    const block = emptyBlock(count, shDegree);
    for (let to = 0; to < count; to++) {
      const from = order ? order[first + to] : first + to;
      for (let axis = 0; axis < 3; axis++) {
        const at = 3 * from + axis;
        block.positions[3 * to + axis] = positions[at];
        block.logScales[3 * to + axis] = isLogarithmic ? scales[at] : Math.log(scales[at]);
        block.dc[3 * to + axis] = dc ? dc[at] : (colors[4 * from + axis] - 0.5) / SH_DC;
        for (let k = 0; k < harmonics.length; k++) block.sh[to * width + 3 * k + axis] = harmonics[k][at];
      }
      for (let i = 0; i < 4; i++) block.rotations[4 * to + ((i + 1) & 3)] = rotations[4 * from + i];
      block.opacities[to] = opacities ? opacities[from] : colors[4 * from + 3];
    }
    if (isLinear) toDisplayColors(block, width);
    return block;
  };
  const count = order?.length ?? stored;
  return { count, shDegree, blocks: inBlocks(count, context, decode) };
}

/** Each use of splats in the scene to show, with its node's transform and then `modelFromScene` applied. */
export function placeSplats(
  gltf: Gltf,
  tree: NodeTree & GltfParts,
  splats: readonly SplatPrimitive[][],
  { accessors, maxBytes, modelFromScene }: { accessors: Accessors; maxBytes: number; modelFromScene: mat4.Mat4 },
  context: ReadContext,
): SplatStream[] {
  if (splats.length === 0) return [];
  const { modelFromNode, inScene, shown } = tree;
  const isShown = new Set(shown);
  const uses: [SplatPrimitive, mat4.Mat4, PartId, isHidden?: boolean][] =
    gltf.nodes.length > 0
      ? []
      : splats.flatMap((own, mesh) => own.map((each): (typeof uses)[0] => [each, mat4.IDENTITY, mesh]));
  for (const index of inScene) {
    const node = gltf.nodes[index];
    for (const primitive of node.mesh === undefined ? [] : pick(splats, node.mesh, 'mesh')) {
      for (const [instance, nodeFromMesh] of instancesOf(node, accessors).entries()) {
        const part = partOfInstance(tree, index, instance);
        uses.push([primitive, mat4.multiply(modelFromNode[index], nodeFromMesh), part, !isShown.has(index)]);
      }
      checkCount(uses.length, MAX_SPLAT_SETS, 'placed sets of splats');
    }
  }
  let [count, bytes, hidden] = [0, 0, 0];
  const placed = uses.flatMap(([primitive, sceneFromMesh, part, isHidden], i) => {
    if (!sceneFromMesh.every((value) => Number.isFinite(Math.fround(value))))
      refuse('the transform of a node is not finite');
    // Scaling a node to nothing is how glTF hides it.
    if (Math.fround(mat4.determinant(sceneFromMesh)) === 0) return [];
    if (isHidden) {
      hidden += accessors.count(primitive.indices ?? primitive.attributes.POSITION);
      return [];
    }
    const stream = streamOf(primitive, accessors, stepOf(context, i / uses.length, (i + 1) / uses.length));
    checkCount((count += stream.count), MAX_SPLATS, 'splats');
    checkInflation((bytes += stream.count * (36 + 2 * shValueCount(stream.shDegree))), maxBytes);
    const moved = transformSplats(stream, mat4.multiply(modelFromScene, sceneFromMesh));
    return { stream: { ...moved, part }, hiddenSoFar: hidden };
  });
  return placed.map(({ stream, hiddenSoFar }, i) => {
    const before = hiddenSoFar - (placed[i - 1]?.hiddenSoFar ?? 0);
    const after = i === placed.length - 1 ? hidden - hiddenSoFar : 0;
    return hidden > 0 ? { ...stream, hiddenAround: [before, after] } : stream;
  });
}
