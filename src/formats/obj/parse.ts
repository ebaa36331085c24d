/** The statements of a Wavefront OBJ, gathered by material. */
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { Growable } from '../bytes/growable.ts';
import { TextCursor } from '../bytes/text-cursor.ts';
import { quote } from '../format-error.ts';
import { checkCount, MAX_VERTICES } from '../limits.ts';
import type { PartRun } from '../mesh/primitive.ts';
import type { ReadContext } from '../reader.ts';
import { libraryPaths, materialName } from './names.ts';
import { ObjParts } from './parts.ts';
import { Polypaint } from './polypaint.ts';

const SLASH = 0x2f;
const SPACE = 0x20;
const BACKSLASH = 0x5c;
const HASH = 0x23;
const MAX_COMMENTS = 10_000;

/** Vertices count from 0. Texture coordinates and normals count from 1, with 0 for none, and may end early. */
export class ObjGroup {
  readonly faceSizes = new Growable(Uint32Array);
  readonly cornerVertices = new Growable(Uint32Array);
  readonly cornerUvs = new Growable(Uint32Array);
  readonly cornerNormals = new Growable(Uint32Array);
  readonly segmentEnds = new Growable(Uint32Array);
  readonly points = new Growable(Uint32Array);
  /** By the numbers of `ObjParts`. */
  readonly runs: Record<Primitive['kind'], PartRun[]> = { triangles: [], lines: [], points: [] };
  triangleCount = 0;
}

/** A list that faces point into. A face may come before what it uses, so the furthest index is checked at the end. */
class Pool<T extends Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>> extends Growable<T> {
  count = 0;
  furthest = 0;
  furthestLine = 0;
}

export class ObjParser {
  readonly positions = new Pool(Float64Array);
  readonly uvs = new Pool(Float32Array);
  readonly normals = new Pool(Float32Array);
  /** NaN for a vertex without one; may end early. */
  readonly colors = new Growable(Float32Array);
  readonly polypaint = new Polypaint();
  /** Those above the first vertex. */
  readonly comments: string[] = [];
  readonly groups = new Map<string, ObjGroup>();
  readonly parts = new ObjParts();
  readonly libraries = new Set<string>();
  readonly #text: TextCursor;
  readonly #context: ReadContext;
  #group: ObjGroup;

  constructor(text: Blob, context: ReadContext) {
    this.#text = new TextCursor(text);
    this.#context = context;
    this.#group = this.#groupOf('');
    // The entries that index 0 stands for.
    this.uvs.padTo(2);
    this.normals.padTo(3);
  }

  async parse(): Promise<void> {
    const text = this.#text;
    while (await text.readMore()) {
      this.#context.progress(text.shareDone);
      this.#parseLines();
      checkCount(this.positions.count, MAX_VERTICES, 'vertices');
    }
    const pools = { vertex: this.positions, 'texture coordinate': this.uvs, normal: this.normals };
    for (const [thing, pool] of Object.entries(pools)) {
      // Exporters told to leave out normals or texture coordinates often still write their indices.
      if (pool.furthest <= pool.count || (pool.count === 0 && pool !== this.positions)) continue;
      text.line = pool.furthestLine;
      text.fail(`${thing} ${pool.furthest} is out of range: the file has ${pool.count}`);
    }
  }

  #parseLines(): void {
    const text = this.#text;
    for (; text.at < text.end; text.nextLine()) {
      if (!text.hasWord()) this.#comment();
      else if (text.take('v')) this.#vertex();
      else if (text.take('f') || text.take('fo')) this.#face();
      else if (text.take('vt')) {
        this.uvs.push(text.number());
        this.uvs.push(1 - (text.hasWord() ? text.number() : 0));
        this.uvs.count++;
      } else if (text.take('vn')) {
        for (let axis = 0; axis < 3; axis++) this.normals.push(text.number());
        this.normals.count++;
      } else if (text.take('l')) this.#polyline();
      else if (text.take('p')) this.#points();
      else if (text.take('usemtl')) this.#group = this.#groupOf(materialName(text.restOfLine()));
      else if (text.take('o')) this.parts.beginObject(materialName(text.restOfLine()));
      else if (text.take('g')) this.parts.beginGroup(materialName(text.restOfLine()));
      else if (text.take('mtllib')) for (const path of libraryPaths(text.restOfLine())) this.libraries.add(path);
      else if (text.take('surf') || text.take('curv')) {
        this.#context.warn('Free-form curves and surfaces are not shown. Export them as polygons.');
      }
    }
  }

  #comment(): void {
    const text = this.#text;
    if (text.bytes[text.at] !== HASH) return;
    if (text.take('#mrgb')) this.polypaint.addLine(text.restOfLine(), this.positions.count);
    else if (this.positions.count === 0 && this.comments.length < MAX_COMMENTS)
      this.comments.push(text.restOfLine().slice(1).trim());
  }

  #groupOf(material: string): ObjGroup {
    if (!this.groups.has(material)) this.groups.set(material, new ObjGroup());
    return this.groups.get(material)!;
  }

  #vertex(): void {
    const text = this.#text;
    for (let axis = 0; axis < 3; axis++) this.positions.push(text.number());
    this.positions.count++;
    if (!text.hasWord()) return;
    // One more number is a weight, which only free-form curves use. Three are a colour.
    const red = text.number();
    if (!text.hasWord()) return;
    this.colors.padTo(this.positions.length - 3, NaN);
    this.colors.push(red);
    this.colors.push(text.number());
    this.colors.push(text.number());
  }

  /** Counted from 1, with 0 for none. A negative index counts back from the latest entry. */
  #index(pool: Pool<Float32Array<ArrayBuffer>> | Pool<Float64Array<ArrayBuffer>>): number {
    const index = this.#text.integer();
    if (index > pool.furthest) {
      pool.furthest = index;
      pool.furthestLine = this.#text.line;
    }
    if (index >= 0) return index;
    if (pool.count === 0) return 0;
    if (-index > pool.count) this.#text.fail(`index ${index} is out of range: only ${pool.count} come before it`);
    return pool.count + index + 1;
  }

  #checkCorner(start: number, vertex: number): void {
    const text = this.#text;
    const next = text.bytes[text.at];
    if (vertex > 0 && !(next > SPACE && next !== BACKSLASH && next !== HASH)) return;
    text.at = start;
    text.fail(`${quote(text.word())} is not the index of a vertex; they count from 1`);
  }

  #bareVertex(): number {
    const text = this.#text;
    const start = text.at;
    const vertex = this.#index(this.positions);
    if (text.bytes[text.at] === SLASH) text.skipWord();
    this.#checkCorner(start, vertex);
    return vertex - 1;
  }

  #noteElement(runs: PartRun[], first: number): void {
    const part = this.parts.addElement();
    if (runs.length === 0 || runs[runs.length - 1].part !== part) runs.push({ part, first });
  }

  #points(): void {
    const { points, runs } = this.#group;
    while (this.#text.hasWord()) {
      this.#noteElement(runs.points, points.length);
      points.push(this.#bareVertex());
    }
  }

  #polyline(): void {
    this.#noteElement(this.#group.runs.lines, this.#group.segmentEnds.length / 2);
    for (let previous = -1; this.#text.hasWord();) {
      const vertex = this.#bareVertex();
      if (previous >= 0) this.#group.segmentEnds.append([previous, vertex]);
      previous = vertex;
    }
  }

  #face(): void {
    const text = this.#text;
    const { faceSizes, cornerVertices, cornerUvs, cornerNormals } = this.#group;
    this.polypaint.noteFace(this.positions.count);
    let size = 0;
    for (; text.hasWord(); size++) {
      const start = text.at;
      const vertex = this.#index(this.positions);
      if (text.bytes[text.at] === SLASH) this.#cornerIndex(this.uvs, cornerUvs);
      if (text.bytes[text.at] === SLASH) this.#cornerIndex(this.normals, cornerNormals);
      this.#checkCorner(start, vertex);
      cornerVertices.push(vertex - 1);
    }
    if (size < 3) {
      if (text.at >= text.end) text.fail('the file is cut off');
      this.#context.warn('Faces with fewer than three corners were left out.');
    }
    faceSizes.push(size);
    this.#noteElement(this.#group.runs.triangles, this.#group.triangleCount);
    this.#group.triangleCount += Math.max(0, size - 2);
  }

  #cornerIndex(pool: Pool<Float32Array<ArrayBuffer>>, corners: Growable<Uint32Array<ArrayBuffer>>): void {
    this.#text.at++;
    const index = this.#index(pool);
    if (index === 0) return;
    corners.padTo(this.#group.cornerVertices.length);
    corners.push(index);
  }
}
