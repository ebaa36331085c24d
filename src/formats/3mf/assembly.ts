/** Follows a build item through components, parts and boolean shapes, down to the bodies that would be printed. */
import type { Bounds } from '../../geometry/maths/bounds.ts';
import { localOrigin } from '../../geometry/maths/local-origin.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { scaling } from '../../geometry/maths/units.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { quote, refuse } from '../format-error.ts';
import { checkCount, formatCount, MAX_PLACEMENTS } from '../limits.ts';
import { finishPrimitive } from '../mesh/primitive.ts';
import { stepOf } from '../reader.ts';
import { findInPackage } from './package.ts';
import { readPart, type ObjectUse, type Operation, type Part, type PartContext, type PartObject } from './part.ts';
import { boundsOf, trianglesIn, type PatchedMesh, type Piece } from './piece.ts';
import type { Role, SlicedObject, Volume } from './slicer-settings.ts';
import { surfacesOf } from './surfaces.ts';

const MAX_NESTING = 64;
const TOO_DEEP = `its components contain themselves, or are nested over ${MAX_NESTING} deep`;
/** In one boolean operation. Much more would not fit the 4 GiB that WebAssembly can address. */
const MAX_BOOLEAN_TRIANGLES = 5_000_000;
/** In all those of a file, since a few bytes can ask for each mesh to be cut thousands of times. */
const MAX_TRIANGLES_CUT = 50_000_000;

/** A piece before the slicer's volumes are sorted out. */
interface Candidate extends Piece {
  readonly role: Role;
}

const overlap = (a: Bounds, b: Bounds): boolean =>
  [0, 1, 2].every((axis) => a.min[axis] < b.max[axis] && b.min[axis] < a.max[axis]);

/** The walls of a hole are printed in the colour of the part around them, whatever the negative part's own. */
function inColorOf({ patches: [{ color, primitive: painted }] }: Piece, negative: Piece): Piece {
  const own = color ?? painted.colors?.subarray(0, 3).reduce((all, channel) => 256 * all + channel, 0);
  const patches = negative.patches.map(({ primitive }) => ({
    primitive: { ...primitive, uvs: undefined, colors: undefined },
    color: own,
  }));
  return { ...negative, patches };
}

/** Each part is read, and each object converted and cut, once. */
export class Assembly {
  readonly #context: PartContext;
  readonly #sliced = new Map<PartObject, SlicedObject>();
  readonly #parts = new Map<SourceFile, Part>();
  readonly #pieces = new Map<PartObject, readonly Piece[]>();
  readonly #counts = new Map<PartObject, number>();
  #shareRead = 0;
  #uses = 0;
  #trianglesCut = 0;

  constructor(context: PartContext) {
    this.#context = context;
  }

  /** Reads the model that holds the build, and that a slicer's settings speak of. */
  async root(file: SourceFile, settings: ReadonlyMap<number, SlicedObject>): Promise<Part> {
    const root = await this.#part(file);
    for (const [id, object] of root.objects) if (settings.has(id)) this.#sliced.set(object, settings.get(id)!);
    return root;
  }

  /** The bodies of a build item, and the name that they have together. */
  async build(item: ObjectUse, root: Part): Promise<{ name: string | undefined; pieces: readonly Piece[] }> {
    this.#uses += await this.#count(item, root, 0);
    checkCount(this.#uses, MAX_PLACEMENTS, 'or more placed objects');
    const { object, pieces } = await this.#use(item, root, 0);
    return { name: this.#nameOf(object), pieces: this.#isPrinted(object) ? pieces : [] };
  }

  async #part(file: SourceFile): Promise<Part> {
    if (!this.#parts.has(file)) {
      const start = this.#shareRead;
      this.#shareRead += file.blob.size / this.#context.files.all.reduce((sum, { blob }) => sum + blob.size, 1);
      const step = { ...this.#context, ...stepOf(this.#context, start, this.#shareRead) };
      this.#parts.set(file, await readPart(file, step));
    }
    return this.#parts.get(file)!;
  }

  #nameOf(object: PartObject): string | undefined {
    return this.#sliced.get(object)?.name || object.name;
  }

  #isPrinted({ type, isGuide }: PartObject): boolean {
    if (this.#context.takesAll) return true;
    if (!/^((solid)?support|other)$/.test(type)) return !isGuide;
    this.#context.warn(`Objects of the type ${quote(type)} are no part of the model, and are left out.`);
    return false;
  }

  async #find(use: ObjectUse, from: Part): Promise<{ part: Part; object: PartObject }> {
    const part = use.path
      ? await this.#part(findInPackage(this.#context, use.path) ?? refuse(`its part ${quote(use.path)} is missing`))
      : from;
    return { part, object: part.objects.get(use.id) ?? refuse(`it places object ${use.id}, which it does not define`) };
  }

  /** How many objects a use places, itself included. A few lines can ask for billions, so this comes before any is made. */
  async #count(use: ObjectUse, from: Part, depth: number): Promise<number> {
    if (depth > MAX_NESTING) refuse(TOO_DEEP);
    const { part, object } = await this.#find(use, from);
    if (!this.#counts.has(object)) {
      let count = Math.max(1, (this.#sliced.get(object) ?? object).volumes.filter(({ range }) => range).length);
      for (const inner of object.boolean?.operands ?? object.components)
        count += await this.#count(inner, part, depth + 1);
      this.#counts.set(object, Math.min(count, MAX_PLACEMENTS + 1));
    }
    return this.#counts.get(object)!;
  }

  /** An object's bodies, in the coordinates of what uses it. */
  async #use(use: ObjectUse, from: Part, depth: number): Promise<{ object: PartObject; pieces: Piece[] }> {
    if (depth > MAX_NESTING) refuse(TOO_DEEP);
    const { part, object } = await this.#find(use, from);
    const own = this.#pieces.get(object) ?? (await this.#resolve(part, object, depth));
    // A plain list of components costs nothing to follow again, and may be long.
    if (object.components.length === 0 || object.indices.length > 0 || this.#sliced.has(object))
      this.#pieces.set(object, own);
    const ratio = part.millimetresPerUnit / from.millimetresPerUnit;
    const userFromObject = mat4.multiply(use.transform, scaling(ratio));
    const pieces = own.map((piece) => ({ ...piece, transform: mat4.multiply(userFromObject, piece.transform) }));
    if (!pieces.every(({ transform }) => transform.every((value) => Math.abs(value) < 1e30)))
      refuse('its transforms are too large');
    return { object, pieces };
  }

  async #resolve(part: Part, object: PartObject, depth: number): Promise<readonly Piece[]> {
    const name = this.#nameOf(object);
    if (object.boolean) {
      const { operation, operands } = object.boolean;
      const all: Piece[] = [];
      for (const operand of operands) {
        const { pieces } = await this.#use(operand, part, depth + 1);
        if (pieces.length > 1) this.#context.reject('one of its boolean shapes has an operand made of components');
        all.push(pieces[0] ?? { name, patches: [], origin: [0, 0, 0], transform: mat4.IDENTITY });
      }
      return this.#combine(operation, all, name);
    }
    const { volumes } = this.#context.takesAll ? { volumes: [] } : (this.#sliced.get(object) ?? object);
    const candidates = this.#ownTriangles(part, object, volumes);
    for (const [index, component] of object.components.entries()) {
      const used = await this.#use(component, part, depth + 1);
      // Volumes with equal meshes share one object, so only their order tells them apart.
      const volume =
        volumes[index]?.id === component.id ? volumes[index] : volumes.find(({ id }) => id === component.id);
      const role = volume?.role ?? (this.#isPrinted(used.object) ? 'solid' : 'guide');
      const outer = used.pieces.length > 1 ? [{ name: this.#nameOf(used.object) }] : [];
      for (const piece of used.pieces) {
        const within = outer.length > 0 ? [...outer, ...(piece.within ?? [])] : undefined;
        candidates.push({ ...piece, name: volume?.name || piece.name || name, role, within });
      }
    }
    return this.#withoutNegatives(candidates);
  }

  #ownTriangles(part: Part, object: PartObject, volumes: readonly Volume[]): Candidate[] {
    const count = object.indices.length / 3;
    if (count === 0) return [];
    let ranged = volumes.filter(({ range }) => range);
    const fits = ranged.every(({ range }) => 0 <= range![0] && range![0] <= range![1] && range![1] < count);
    const covered = ranged.reduce((sum, { range }) => sum + range![1] - range![0] + 1, 0);
    // Another program may have changed the mesh and left the settings as they were.
    if (!fits || covered !== count) {
      if (ranged.some(({ role }) => role !== 'solid'))
        this.#context.reject("its slicer's list of negative parts and modifiers does not match its triangles");
      ranged = [{ role: 'solid' }];
    }
    const origin = localOrigin(object.positions.values);
    return ranged.flatMap(({ name, role, range }) => {
      const patches = surfacesOf(part, object, range).flatMap(({ shape, color, texture }) => {
        const primitive = finishPrimitive({ ...shape, material: 0 }, origin, this.#context);
        return primitive ? [{ primitive, color, texture: part.textures.get(texture ?? -1) }] : [];
      });
      const names = ranged.length > 1 ? [name, this.#nameOf(object)] : [this.#nameOf(object), name];
      return patches.length > 0 ? [{ name: names.find(Boolean), role, patches, origin, transform: mat4.IDENTITY }] : [];
    });
  }

  /** Slicers sort an object's negative parts behind its solid ones, so each cuts all of those, whatever the file's order. */
  async #withoutNegatives(candidates: readonly Candidate[]): Promise<readonly Piece[]> {
    const solids = candidates.filter(({ role }) => role === 'solid');
    const negatives = candidates.filter(({ role }) => role === 'negative');
    if (negatives.length === 0) return solids;
    const boxes = negatives.map(boundsOf);
    const pieces: Piece[] = [];
    for (const solid of solids) {
      const box = boundsOf(solid);
      const cutters = negatives.filter((_, i) => overlap(box, boxes[i])).map((each) => inColorOf(solid, each));
      pieces.push(...(await this.#combine('difference', [solid, ...cutters], solid.name)));
    }
    return pieces;
  }

  /** The result, unless nothing is left of it. A file that is rejected and opens all the same gets the first piece. */
  async #combine(operation: Operation, pieces: readonly Piece[], name: string | undefined): Promise<Piece[]> {
    const mesh = pieces.length > 1 ? await this.#combined(operation, pieces) : undefined;
    const piece = { ...(mesh ? { ...mesh, transform: mat4.IDENTITY } : pieces[0]), name, within: pieces[0].within };
    return piece.patches.length > 0 ? [piece] : [];
  }

  async #combined(operation: Operation, pieces: readonly Piece[]): Promise<PatchedMesh | void> {
    this.#context.progress(this.#shareRead);
    const triangles = trianglesIn(pieces);
    this.#trianglesCut += triangles;
    if (triangles > MAX_BOOLEAN_TRIANGLES || this.#trianglesCut > MAX_TRIANGLES_CUT) {
      const [each, all] = [MAX_BOOLEAN_TRIANGLES, MAX_TRIANGLES_CUT].map(formatCount);
      return this.#context.reject(`it has too many triangles to cut; the limit is ${each} in a part and ${all} in all`);
    }
    const { combine } = await import('./booleans.ts');
    const result = await combine(operation, pieces, this.#context);
    if (!('open' in result)) return result;
    const culprit = result.open.name ? `the part ${quote(result.open.name)}` : 'one of its parts';
    const work = operation === 'difference' ? 'negative parts cannot be cut out' : `the ${operation} cannot be made`;
    this.#context.reject(`${culprit} is not a closed solid, so ${work}. Repair that part, and save the file again`);
  }
}
