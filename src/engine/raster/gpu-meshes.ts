import type { MaterialOverride } from '../../geometry/looks/material-override.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import type { Mat4 } from '../../geometry/maths/mat4.ts';
import { arrangedMatrix, type Arrangement } from '../../geometry/models/arrange.ts';
import type { Part, PartId } from '../../geometry/models/parts.ts';
import type { GpuMaterial } from './gpu-materials.ts';
import type { Piece } from './packs.ts';

/** One placement of a piece. */
export interface PlacedPiece<Dress = GpuMaterial> extends Piece {
  /** Index into the model's placements. */
  readonly placement: number;
  readonly part: PartId;
  readonly modelFromPrimitive: Mat4;
  /** If it moves while a shutter is open: `modelFromPrimitive` at even times from opening to closing. */
  readonly motion: readonly Mat4[] | undefined;
  readonly material: Dress;
  /** Its part's. It goes on top of the object's. */
  readonly override: MaterialOverride | undefined;
}

/** Its geometry is loaded, but its material need not be. */
type Candidate = PlacedPiece<GpuMaterial | undefined>;

interface Content {
  readonly parts: readonly Part[];
  /** By the model's index, those that are loaded. */
  readonly materials: readonly (GpuMaterial | undefined)[];
  /** By pack, and then by piece. */
  readonly candidates: readonly Candidate[];
}

/** The work of one `arranged`, which the next reuses wherever its arrangement agrees. */
interface Arranged {
  readonly arrangement: Arrangement;
  /** By their JSON, so that equal overrides are one object. */
  readonly overrides: ReadonlyMap<string, MaterialOverride>;
  readonly overrideOfState: readonly (MaterialOverride | undefined)[];
  readonly meshes: GpuMeshes;
}

const sameMove = (a: Mat4 | undefined, b: Mat4 | undefined): boolean => a === b || (!!a && !!b && mat4.equals(a, b));

const [MOVED, RECOLOURED] = [1, 2];

/** By part, how it differs from the last arrangement, or else from the file. Returns undefined if only hiding does. */
function changesSince(
  last: Arranged | undefined,
  { states, stateOfPart, explosion, variantMaterials }: Arrangement,
  overrideOfState: Arranged['overrideOfState'],
): Uint8Array | undefined {
  const old = last?.arrangement;
  const ofAll =
    (old?.explosion?.amount === explosion?.amount ? 0 : MOVED) |
    (old?.variantMaterials === variantMaterials ? 0 : RECOLOURED);
  const changes = new Uint8Array(stateOfPart.length);
  let any = 0;
  for (let part = 0, state = -1, oldState = -1, change = 0; part < changes.length; part++) {
    // Neighbours mostly share their states, and then their change too.
    if (stateOfPart[part] !== state || (old && old.stateOfPart[part] !== oldState)) {
      state = stateOfPart[part];
      oldState = old ? old.stateOfPart[part] : 0;
      change =
        ofAll |
        (sameMove(old?.states[oldState].moved, states[state].moved) ? 0 : MOVED) |
        (last?.overrideOfState[oldState] === overrideOfState[state] ? 0 : RECOLOURED);
    }
    any |= changes[part] = change;
  }
  return any ? changes : undefined;
}

/** The loaded triangles, lines and points of a model, in one pose and arrangement. It owns nothing and never changes. */
export class GpuMeshes {
  readonly parts: readonly Part[];
  /**
   * Hidden ones included. It is in the same order in every pose, and it stays the same array when parts are only hidden
   * or shown, so whatever is worked out from it can be kept.
   */
  readonly placed: readonly PlacedPiece[];
  /** By part, 1 if it is hidden. Absent if none is. */
  readonly hidden: Uint8Array | undefined;
  readonly #content: Content;
  #shown: readonly PlacedPiece[] | undefined;
  #showsAny: boolean | undefined;
  #last: Arranged | undefined;

  constructor(content: Content, hidden?: Uint8Array, placed?: readonly PlacedPiece[]) {
    this.#content = content;
    this.parts = content.parts;
    this.hidden = hidden;
    this.placed = placed ?? content.candidates.filter((each): each is PlacedPiece => !!each.material);
  }

  /** The same object for all poses and arrangements of what one load has left on the GPU. */
  get family(): object {
    return this.#content.materials;
  }

  /** Those of `placed` that are not hidden. */
  get shown(): readonly PlacedPiece[] {
    const { placed, hidden } = this;
    return (this.#shown ??= hidden ? placed.filter(({ part }) => !hidden[part]) : placed);
  }

  get showsAny(): boolean {
    return (this.#showsAny ??= this.placed.some(({ part }) => !this.hidden?.[part]));
  }

  /** The same meshes with other transforms, or with deformed geometry. */
  posed(pose: <Placed extends Candidate>(rest: Placed) => Placed): GpuMeshes {
    return new GpuMeshes({ ...this.#content, candidates: this.#content.candidates.map(pose) }, this.hidden);
  }

  /** Call it on meshes that are not arranged already. */
  arranged(arrangement: Arrangement): GpuMeshes {
    const last = this.#last;
    if (last?.arrangement === arrangement) return last.meshes;
    const { states, stateOfPart } = arrangement;
    const overrides = new Map<string, MaterialOverride>();
    const overrideOfState = states.map(({ material }) => {
      if (!material) return undefined;
      const key = JSON.stringify(material);
      return overrides.get(key) ?? overrides.set(key, last?.overrides.get(key) ?? material).get(key);
    });
    const isHidden = new Uint8Array(states.map(({ shown }) => Number(!shown)));
    const hidden = isHidden.includes(1) ? new Uint8Array(stateOfPart.length) : undefined;
    if (hidden) for (let part = 0; part < hidden.length; part++) hidden[part] = isHidden[stateOfPart[part]];

    const before = last?.meshes ?? this;
    const changes = changesSince(last, arrangement, overrideOfState);
    const candidates = changes && this.#arrangeEach(before.#content.candidates, changes, arrangement, overrideOfState);
    const meshes = candidates
      ? new GpuMeshes({ ...this.#content, candidates }, hidden)
      : new GpuMeshes(before.#content, hidden, before.placed);
    this.#last = { arrangement, overrides, overrideOfState, meshes };
    return meshes;
  }

  /** An entry of a part without changes stays the same object. */
  #arrangeEach(
    before: readonly Candidate[],
    changes: Uint8Array,
    arrangement: Arrangement,
    overrideOfState: Arranged['overrideOfState'],
  ): Candidate[] {
    const { candidates, materials } = this.#content;
    return before.map((known, i) => {
      const { part, primitive } = known;
      if (!changes[part]) return known;
      const rest = candidates[i];
      const override = overrideOfState[arrangement.stateOfPart[part]];
      const variant = arrangement.variantMaterials?.[primitive];
      const material = variant === undefined ? rest.material : materials[variant];
      if (!(changes[part] & MOVED)) return { ...known, material, override };
      const modelFromPrimitive = arrangedMatrix(arrangement, part, rest.modelFromPrimitive);
      if (modelFromPrimitive === rest.modelFromPrimitive && !override && material === rest.material) return rest;
      const motion = rest.motion?.map((step) => arrangedMatrix(arrangement, part, step));
      // Spelled out, since a spread takes several times as long, and an explosion changes every entry.
      const { shape, geometry, vertices, ordinal, placement } = rest;
      return {
        primitive,
        shape,
        geometry,
        vertices,
        ordinal,
        placement,
        part,
        modelFromPrimitive,
        motion,
        material,
        override,
      };
    });
  }
}
