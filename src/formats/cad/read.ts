/** STEP and IGES files: the assembly becomes the tree of parts, and each solid a named body, in millimetres. */
import { DEFAULT_MATERIAL, type Material } from '../../geometry/looks/material.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { EMPTY_MODEL, framingBounds, type Placement } from '../../geometry/models/model.ts';
import { NO_PART, PartList, visitDepthFirst, type PartId } from '../../geometry/models/parts.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { refuse } from '../format-error.ts';
import { formatCount } from '../limits.ts';
import { finishPrimitive } from '../mesh/primitive.ts';
import { stepOf, type Contents, type Meshes, type ReadContext } from '../reader.ts';
import { checkedIges, checkedStep } from './check.ts';
import { tessellateIges } from './iges-tree.ts';
import { tessellate, type CadNode, type CadScene, type CadSolid, type Tolerance } from './occt.ts';
import { copyFromOriginal } from './repeats.ts';
import { shapesOf } from './solid.ts';
import { withSubassemblies } from './subassemblies.ts';

const DEFAULT_TOLERANCE: Tolerance = { distance: 0.0005, isShare: true, radians: 0.35 };

/** Inside a curved face, Open CASCADE's triangles stray by up to twice the distance that it is given. */
const STRAY = 2;

/** Wide enough for a chosen distance to decide, even on small curves, and narrow enough for a hole to stay open. */
const WIDEST_RADIANS = Math.PI / 2;

/** How many earlier solids with the same counts a solid is compared with. */
const CANDIDATES = 8;

/** Open CASCADE's own names for what a file leaves unnamed. */
const STAND_IN_NAME = /^(SOLID|SHELL|COMPOUND|Open CASCADE STEP translator.*)?$/;

const ownName = ({ name }: CadNode | CadSolid): string | undefined => (STAND_IN_NAME.test(name) ? undefined : name);

/** The primitives of a solid, which its copies share. */
interface Placed {
  readonly solid: CadSolid;
  readonly primitives: readonly number[];
  readonly modelFromPrimitive: mat4.Mat4;
}

function placeSolids(scene: CadScene, context: ReadContext): Meshes {
  const [primitives, placements, materials] = [[] as Primitive[], [] as Placement[], [] as Material[]];
  const materialOfColor = new Map<string, number>();
  const materialOf = (color: Vec3 | undefined): number => {
    if (!materialOfColor.has(String(color))) {
      materialOfColor.set(String(color), materials.length);
      const name = `Colour ${materials.length + 1}`;
      materials.push(color ? { ...DEFAULT_MATERIAL, name, baseColor: [...color, 1] } : DEFAULT_MATERIAL);
    }
    return materialOfColor.get(String(color))!;
  };

  const placedByCounts = new Map<string, Placed[]>();
  const placed = (solid: CadSolid): Placed => {
    const key = `${solid.name} ${solid.index.array.length} ${solid.attributes.position.array.length}`;
    const earlier = placedByCounts.get(key) ?? [];
    for (const each of earlier) {
      const motion = copyFromOriginal(each.solid, solid);
      if (motion) return { ...each, modelFromPrimitive: mat4.multiply(motion, each.modelFromPrimitive) };
    }
    const { origin, patches } = shapesOf(solid);
    const made = patches.flatMap(({ color, shape }) => {
      const primitive = finishPrimitive({ ...shape, material: materialOf(color) }, [0, 0, 0], context);
      return primitive ? primitives.push(primitive) - 1 : [];
    });
    const first = { solid, primitives: made, modelFromPrimitive: mat4.translation(origin) };
    placedByCounts.set(key, [first, ...earlier].slice(0, CANDIDATES));
    return first;
  };

  const parts = new PartList();
  let done = 0;
  // A solid without triangles is a part too, so that the ids are the same at every tolerance.
  const addSolid = (solid: CadSolid, name: string | undefined, parent: PartId): PartId => {
    context.progress(done++ / scene.meshes.length);
    if (solid.index.array.length === 0) return parts.add(name, parent, { isBody: true });
    const { primitives: made, modelFromPrimitive: asDecoded } = placed(solid);
    const modelFromPrimitive = solid.placing ? mat4.multiply(solid.placing, asDecoded) : asDecoded;
    const part = parts.add(name, parent, { isBody: true, modelFromPart: modelFromPrimitive });
    for (const primitive of made) placements.push({ primitive, modelFromPrimitive, part });
    return part;
  };
  visitDepthFirst(
    [scene.root],
    ({ children }) => children,
    (node, parent) => {
      const [name, solids] = [ownName(node), node.meshes.map((index) => scene.meshes[index])];
      const isSolid = solids.length === 1 && node.children.length === 0;
      if (isSolid) return addSolid(solids[0], ownName(solids[0]) ?? name, parent);
      const part = node === scene.root ? NO_PART : parts.add(name, parent);
      for (const solid of solids) addSolid(solid, ownName(solid) ?? name, part);
      return part;
    },
  );
  return { parts: parts.finish(), primitives, placements, materials, images: [] };
}

const readerOf =
  (format: 'step' | 'iges', checked: (blob: Blob) => Promise<Uint8Array>) =>
  async ({ blob }: SourceFile, context: ReadContext): Promise<Contents> => {
    const chosen = context.options?.tolerance;
    const tolerance = chosen
      ? { distance: chosen / STRAY, isShare: false, radians: WIDEST_RADIANS }
      : DEFAULT_TOLERANCE;
    const bytes = await checked(blob);
    context.progress(0.05);
    const scene = await (format === 'iges' ? tessellateIges(bytes, tolerance) : tessellate(format, bytes, tolerance));
    if (!scene)
      refuse(`its ${format.toUpperCase()} data is damaged, holds no shape, or needs more than 2 GB of memory`);
    const whole = format === 'step' ? withSubassemblies(scene, new TextDecoder().decode(bytes)) : scene;
    const meshes = placeSolids(whole, stepOf(context, 0.9, 1));
    if (meshes.placements.length === 0) {
      if (scene.hasErrors) refuse('it is damaged, and none of its surfaces could be read');
      refuse('it holds no surfaces. If its parts are in other files, export the assembly as one file');
    }
    const lost = scene.meshes.flatMap((solid) => solid.brep_faces.filter(({ first, last }) => last < first)).length;
    if (lost > 0) context.warn(`Faces that could not be turned into triangles were left out: ${formatCount(lost)}.`);
    if (scene.hasErrors) context.warn('Some of its entities are damaged, so parts or faces may be missing.');
    const [x, y, z] = bounds.size(framingBounds({ ...EMPTY_MODEL, ...meshes }));
    const usual = Number(((STRAY * tolerance.distance * (x + y + z)) / 3).toPrecision(2));
    return { meshes, upAxis: '+z', millimetresPerUnit: 1, tolerance: chosen ?? usual };
  };

export const readStep = readerOf('step', checkedStep);
export const readIges = readerOf('iges', checkedIges);
