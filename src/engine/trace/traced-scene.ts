import * as bounds from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { SceneBvh, type BvhInstance } from '../bvh/scene-bvh.ts';
import type { FrameObject } from '../frame/request.ts';
import { allStopped } from '../gpu/all-stopped.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { HandleGroup } from '../gpu/handle-group.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import { reflect, type Reflection } from '../gpu/reflection.ts';
import { linkShader } from '../gpu/shader-source.ts';
import { packArray, type StructFields } from '../gpu/struct-layout.ts';
import { uploadSheenTable } from '../raster/sheen-table.ts';
import { createAtlas, type Atlas } from './atlas.ts';
import { AttributeHeap } from './attribute-heap.ts';
import { lookConditions, lookOf, lookRow, tracedTextures, type Look } from './looks.ts';
import { OWNER } from './request.ts';
import {
  sameInstances,
  sameItems,
  sourcesOf,
  tracedInstances,
  type MeshInstance,
  type TracedInstances,
} from './traced-instances.ts';

interface DressedMesh extends MeshInstance {
  readonly look: Look;
  /** In proportion to the light that it gives off. Zero if it is not sampled as a light. */
  readonly power: number;
}

/** What a kernel needs of the scene, beside the BVH's view. */
export interface SceneTables {
  readonly conditions: Readonly<Record<string, boolean>>;
  readonly bindings: Bindings;
  readonly emitterCount: number;
  /** Of the surfaces, in world space. */
  readonly bounds: bounds.Bounds;
}

let layouts: Promise<Reflection> | undefined;

/** An emitter that moves while the shutter is open is left for paths to find. The box stands in for the area. */
function powerOf({ buffers, worldFromGeometry, motion }: MeshInstance, { material, fogDensity }: Look): number {
  const glow = Math.max(...material.emissive);
  const isStill = !motion && (buffers.steps ?? 1) === 1;
  if (glow <= 0 || material.unlit || fogDensity > 0 || buffers.kind !== 'triangles' || !isStill) return 0;
  const [x, y, z] = bounds.size(bounds.transform(buffers.bounds, worldFromGeometry));
  return glow * (x * y + y * z + z * x);
}

/** Emitters first. */
function dressed(meshes: readonly MeshInstance[], objects: readonly FrameObject[]): DressedMesh[] {
  let fogCount = 0;
  type Alike = { readonly fogIndex: number; readonly looks: Map<MeshInstance['material'], Look> };
  const known = objects.map(() => new Map<MeshInstance['override'], Alike>());
  const all = meshes.map((mesh) => {
    const { object, material, override } = mesh;
    if (!known[object].has(override))
      known[object].set(override, { fogIndex: override?.fogDensity ? fogCount++ : 0, looks: new Map() });
    const { fogIndex, looks } = known[object].get(override)!;
    const look = looks.get(material) ?? lookOf(material, { ...objects[object], material: override }, fogIndex);
    looks.set(material, look);
    return { ...mesh, look, power: powerOf(mesh, look) };
  });
  return [...all.filter(({ power }) => power > 0), ...all.filter(({ power }) => !(power > 0))];
}

function bvhInstance(mesh: DressedMesh): BvhInstance {
  const { geometry, worldFromGeometry, motion, object, look } = mesh;
  const volume = look.fogDensity > 0;
  const cutout = !volume && (look.material.alphaMode !== 'opaque' || !!look.material.transmission);
  return { geometry, worldFromGeometry, motion, object, volume, cutout, rays: volume ? 0 : mesh.rays };
}

function emitterRows(meshes: readonly DressedMesh[], origin: Vec3): StructFields[] {
  const emitters = meshes.filter(({ power }) => power > 0);
  const total = emitters.reduce((sum, { power }) => sum + power, 0);
  const sceneFromWorld = mat4.translation(vec3.scale(origin, -1));
  let sum = 0;
  return emitters.map(({ power, worldFromGeometry }) => {
    const matrix = mat4.multiply(sceneFromWorld, worldFromGeometry);
    const sceneFromEmitter = [0, 1, 2].flatMap((row) => [0, 4, 8, 12].map((column) => matrix[column + row]));
    return { emitterChance: power / total, emitterChanceSoFar: (sum += power) / total, sceneFromEmitter };
  });
}

/** The tracer's own copy of a scene: a BVH, and the attributes, materials and textures of what is in it. */
export class TracedScene {
  readonly bvh: SceneBvh;
  readonly #gpu: Gpu;
  readonly #heap: AttributeHeap;
  readonly #buffers = new HandleGroup();
  #atlas: Atlas | undefined;
  #held:
    | { readonly sources: readonly unknown[]; readonly instances: TracedInstances; readonly tables: SceneTables }
    | undefined;

  constructor(gpu: Gpu) {
    this.#gpu = gpu;
    this.bvh = new SceneBvh(gpu, { quality: 'high' });
    this.#heap = new AttributeHeap(gpu);
  }

  /** The same tables as before if nothing has changed. The models may be released after the call. Calls must not overlap. */
  async update(objects: readonly FrameObject[]): Promise<SceneTables> {
    const sources = objects.flatMap(sourcesOf);
    if (this.#held && sameItems(sources, this.#held.sources)) return this.#held.tables;
    const instances = tracedInstances(objects);
    if (this.#held && sameInstances(instances, this.#held.instances))
      return (this.#held = { ...this.#held, sources }).tables;
    this.#held = undefined;
    const { splats } = instances;
    const meshes = dressed(instances.meshes, objects);
    const looks = [...new Set(meshes.map(({ look }) => look))];
    const emitters = meshes.filter(({ power }) => power > 0);
    const buffersOf = (list: readonly DressedMesh[]): MeshInstance['buffers'][] => [
      ...new Set(list.map(({ buffers }) => buffers)),
    ];
    this.#heap.hold(buffersOf(meshes), buffersOf(emitters), splats);
    const splatFields = splats.map((instance) => this.#heap.splatFields(instance));
    const placed = [...meshes.map(bvhInstance), ...splats];
    await allStopped([this.#holdTextures(looks), this.bvh.update(placed)]);

    const lookNumbers = new Map(looks.map((look, index) => [look, index]));
    const asEmitters = emitterRows(meshes, this.bvh.view()?.origin ?? [0, 0, 0]);
    const plain = { look: 0, object: 0, emitterChance: 0, emitterChanceSoFar: 1, sceneFromEmitter: [] };
    const placements = [
      ...meshes.map(({ buffers, look, object }, index) => ({
        ...plain,
        ...this.#heap.meshFields(buffers),
        ...asEmitters[index],
        look: lookNumbers.get(look)!,
        object,
      })),
      ...splatFields.map((fields) => ({ ...plain, ...fields })),
    ];
    this.#buffers.release();
    const hasSheen = looks.some(({ material }) => material.sheen);
    const tables: SceneTables = {
      bindings: {
        ...this.#heap.bindings,
        ...this.#atlas!.bindings,
        sheenTable: hasSheen ? this.#buffers.add(uploadSheenTable(this.#gpu, OWNER)) : undefined,
        placementTable: await this.#upload('Placement', placements),
        lookTable: await this.#upload(
          'Look',
          looks.map((look) => lookRow(look, this.#atlas!.places)),
        ),
      },
      conditions: {
        ...lookConditions(looks),
        SURFACES: meshes.length > 0,
        SPLATS: splats.length > 0,
        EMITTERS: emitters.length > 0,
        STRANDS: meshes.some(({ buffers }) => buffers.kind !== 'triangles'),
        VERTEX_COLORS: meshes.some(({ buffers }) => buffers.colors),
        MOTION_BLUR: meshes.some(({ buffers, motion }) => motion ?? (buffers.steps ?? 1) > 1),
        BVH_CUTOUTS: placed.some((instance) => 'cutout' in instance && instance.cutout),
      },
      emitterCount: emitters.length,
      bounds: meshes
        .filter(({ look }) => look.fogDensity === 0)
        .map(({ buffers, worldFromGeometry }) => bounds.transform(buffers.bounds, worldFromGeometry))
        .reduce(bounds.union, bounds.EMPTY),
    };
    this.#held = { sources, instances, tables };
    return tables;
  }

  release(): void {
    this.bvh.release();
    this.#heap.release();
    this.#buffers.release();
    this.#atlas?.release();
    [this.#atlas, this.#held] = [undefined, undefined];
  }

  async #holdTextures(looks: readonly Look[]): Promise<void> {
    const textures = [...new Set(looks.flatMap(tracedTextures))].sort((a, b) => a.id - b.id);
    if (this.#atlas && sameItems(textures, [...this.#atlas.places.keys()])) return;
    this.#atlas?.release();
    this.#atlas = undefined;
    this.#atlas = await createAtlas(this.#gpu, textures);
  }

  async #upload(struct: string, rows: readonly StructFields[]): Promise<BufferHandle> {
    layouts ??= linkShader({ name: 'trace/tables' }).then((code) => reflect(code, []));
    const layout = (await layouts).struct(struct)!;
    const bytes = rows.length > 0 ? packArray(layout, rows) : new Uint8Array(layout.size);
    return this.#buffers.add(this.#gpu.memory.upload({ label: `${struct} table`, owner: OWNER }, bytes));
  }
}
