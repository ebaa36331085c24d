/** Plane cuts and booleans by manifold-3d. It needs sound solids, so they are mended on the way in and on the way out. */
import type { Manifold, ManifoldToplevel } from 'manifold-3d';
import { makeFlush } from '../../formats/3mf/booleans.ts';
import { FormatError, refuse } from '../../formats/format-error.ts';
import { loadManifold } from '../../formats/manifold.ts';
import { sequence } from '../../geometry/maths/arrays.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { USUAL_FAULTS, type BooleanOperation } from '../../geometry/meshes/repair-request.ts';
import { joinModels } from '../../geometry/models/join-models.ts';
import type { Model } from '../../geometry/models/model.ts';
import { ONE_PART } from '../../geometry/models/parts.ts';
import { measure } from '../info.ts';
import { inBodies } from '../print-bodies.ts';
import { Changes } from './changes.ts';
import { flatten, openCorners, unite } from './connections.ts';
import { findCrossing } from './crossings.ts';
import { EditMesh, faceOf, STYLE } from './edit-mesh.ts';
import { Mender, type MendSettings } from './mender.ts';
import { rebuild } from './rebuild.ts';
import { settingsFor, sourceOf } from './repair-model.ts';
import type { SourceTriangles } from './source.ts';

export interface NamedSolid {
  readonly name: string;
  readonly model: Model;
}

export interface Shaped {
  /** Its source has the placements of all the inputs, in their order. */
  readonly changes: Changes;
  readonly triangles: number;
  /** In the model's own units. */
  readonly volume: number;
  /** Faces that still cross after all tidying. */
  readonly intersectingFaces: number;
}

/** The points whose dot product with the unit normal is the offset. */
export interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

/** Owns the solids of one operation, which live in WebAssembly's memory until they are deleted. */
class Workshop {
  readonly #module: ManifoldToplevel;
  readonly #settings: MendSettings;
  readonly #made: Manifold[] = [];
  /** Marks the faces that keep the look of their source. All others are caps. */
  readonly #keptId: number;

  constructor(module: ManifoldToplevel, settings: MendSettings) {
    this.#module = module;
    this.#settings = settings;
    this.#keptId = module.Manifold.reserveIDs(2);
  }

  own(solid: Manifold): Manifold {
    this.#made.push(solid);
    return solid;
  }

  union(solids: Manifold[]): Manifold {
    return this.own(this.#module.Manifold.union(solids));
  }

  async ready(mesh: EditMesh, name: string): Promise<void> {
    if (openCorners(mesh).length > 0) throw new FormatError(name, 'it is open, so it has no inside; repair it first');
    await new Mender(mesh, this.#settings).mend(USUAL_FAULTS);
  }

  solidOf({ positions, indices, sources }: EditMesh, name: string, keepsLook: boolean): Manifold {
    const mesh = new this.#module.Mesh({
      numProp: 3,
      vertProperties: positions,
      triVerts: indices,
      faceID: sources,
      runIndex: Uint32Array.of(0, indices.length),
      runOriginalID: Uint32Array.of(this.#keptId + Number(!keepsLook)),
    });
    try {
      return this.own(new this.#module.Manifold(mesh));
    } catch (error) {
      throw new FormatError(name, 'it could not be mended into a solid; remesh it first', { cause: error });
    }
  }

  /** A cap takes its colour from a face beside it, or else from `fallback`. What a cut did not reach has been checked already. */
  async meshOf(solid: Manifold, fallback: number, cut?: Plane): Promise<EditMesh> {
    const { vertProperties, triVerts, faceID, runIndex, runOriginalID } = solid.getMesh();
    const [sources, styles] = [Uint32Array.from(faceID), new Uint32Array(faceID.length)];
    runOriginalID.forEach((id, run) => {
      if (id !== this.#keptId) styles.fill(STYLE.cap, runIndex[run] / 3, runIndex[run + 1] / 3);
    });
    const given = { positions: Float32Array.from(vertProperties), indices: Uint32Array.from(triVerts) };
    const mesh = new EditMesh(given, sources, styles);
    colourCaps(mesh, fallback);
    if (cut) clearAwayFrom(mesh, cut);
    await new Mender(mesh, this.#settings).uncross({ height: 4 * mesh.rounding, firstVertex: 0 });
    return mesh;
  }

  release(): void {
    for (const solid of this.#made) solid.delete();
  }
}

function colourCaps({ around, sources, styles, faceCount }: EditMesh, fallback: number): void {
  const [parents, beside] = [sequence(faceCount), [] as [cap: number, source: number][]];
  for (let corner = 0; corner < around.length; corner++) {
    if (styles[faceOf(corner)] !== STYLE.cap) continue;
    const [face, other] = [faceOf(corner), faceOf(around[corner])];
    if (styles[other] === STYLE.cap) unite(parents, face, other);
    else beside.push([face, sources[other]]);
  }
  const caps = flatten(parents);
  const sourceOfCap = new Map(beside.map(([face, source]) => [caps[face], source]));
  for (let face = 0; face < faceCount; face++)
    if (styles[face] === STYLE.cap) sources[face] = sourceOfCap.get(caps[face]) ?? fallback;
}

function clearAwayFrom(
  { positions: p, indices, cleared, rounding }: EditMesh,
  { normal: [x, y, z], offset }: Plane,
): void {
  cleared.fill(1);
  for (let corner = 0; corner < indices.length; corner++) {
    const at = 3 * indices[corner];
    if (Math.abs(x * p[at] + y * p[at + 1] + z * p[at + 2] - offset) <= 16 * rounding) cleared[faceOf(corner)] = 0;
  }
}

async function inWorkshop<Result>(source: SourceTriangles, work: (shop: Workshop) => Promise<Result>): Promise<Result> {
  const shop = new Workshop(await loadManifold(), await settingsFor(source));
  try {
    return await work(shop);
  } finally {
    shop.release();
  }
}

function shapedFrom(source: SourceTriangles, meshes: readonly EditMesh[]): Shaped {
  const changes = new Changes(source, meshes);
  const total = (of: (mesh: EditMesh) => number): number => meshes.reduce((sum, mesh) => sum + of(mesh), 0);
  return {
    changes,
    triangles: changes.triangles,
    volume: total((mesh) => measure(mesh).volume),
    intersectingFaces: total((mesh) => findCrossing(mesh).size),
  };
}

/** What lies behind a plane, and what lies in front of it. */
export function cutModel({ name, model }: NamedSolid, { normal, offset }: Plane): Promise<Shaped[]> {
  const source = sourceOf(inBodies(model));
  return inWorkshop(source, async (shop) => {
    const plane = { normal, offset: offset - vec3.dot(normal, source.origin) };
    const halves: EditMesh[][] = [[], []];
    for (const mesh of source.bodies()) {
      await shop.ready(mesh, name);
      const [front, back] = shop
        .solidOf(mesh, name, true)
        .splitByPlane([...normal], plane.offset)
        .map((half) => shop.own(half));
      for (const [side, half] of [back, front].entries())
        halves[side].push(await shop.meshOf(half, mesh.sources[0], plane));
    }
    if (halves.some((half) => half.every(({ faceCount }) => faceCount === 0)))
      refuse('the plane does not pass through it');
    return halves.map((half) => shapedFrom(source, half));
  });
}

/** All are in the coordinates of the first. */
export function combineModels(operation: BooleanOperation, inputs: readonly NamedSolid[]): Promise<Shaped> {
  // Each input is made of bodies of its own, so that none is welded to another.
  const models = inputs.map(({ model }) => inBodies(model));
  const source = sourceOf(joinModels(models));
  const inputOfPart = models.flatMap(({ parts }, input) => parts.map(() => input));
  return inWorkshop(source, async (shop) => {
    const meshes = source.bodies().filter(({ faceCount }) => faceCount > 0);
    const owners = meshes.map(({ sources }) => inputOfPart[source.placements[source.placementOf[sources[0]]].part]);
    for (const [body, mesh] of meshes.entries()) await shop.ready(mesh, inputs[owners[body]].name);
    makeFlush(meshes.map(({ positions, indices }) => ({ numProp: 3, vertProperties: positions, triVerts: indices })));
    const solids = meshes.map((mesh, body) =>
      shop.solidOf(mesh, inputs[owners[body]].name, operation === 'unite' || owners[body] === 0),
    );
    const results: EditMesh[] = [];
    if (operation === 'unite') results.push(await shop.meshOf(shop.union(solids), 0));
    else {
      const others = inputs
        .slice(1)
        .map((_, other) => shop.union(solids.filter((_, body) => owners[body] === other + 1)));
      for (const [body, solid] of solids.entries()) {
        if (owners[body] !== 0) continue;
        const result = others.reduce((rest, other) => shop.own(rest[operation](other)), solid);
        results.push(await shop.meshOf(result, meshes[body].sources[0]));
      }
    }
    if (results.every(({ faceCount }) => faceCount === 0))
      refuse(operation === 'intersect' ? 'the solids do not overlap' : 'nothing of it would be left');
    return shapedFrom(source, results);
  });
}

const asOnePart = (model: Model): Model => ({
  ...model,
  parts: ONE_PART,
  placements: model.placements.map((placement) => ({ ...placement, part: 0 })),
  lights: undefined,
  cameras: undefined,
});

/** A union is one part, and the other results keep the first input's parts. */
export const shapedModel = ({ changes }: Shaped, work?: Plane | BooleanOperation): Model =>
  work === 'unite' ? asOnePart(rebuild(changes)) : rebuild(changes);
