import * as bounds from '../../geometry/maths/bounds.ts';
import type { Bindings } from '../gpu/bind-groups.ts';
import type { BufferHandle } from '../gpu/handle.ts';
import type { Kernel } from '../gpu/kernels.ts';
import type { Recorder } from '../gpu/recorder.ts';
import type { GpuMesh } from '../mesh/gpu-mesh.ts';
import { forEach } from '../mesh/work.ts';
import { THREADS, type Workspace } from '../remesh/workspace.ts';
import type { SimplifyKernels } from './kernels.ts';

/** What the corners of a mesh carry besides their positions. See `shaders/simplify/wedges.wesl`. */
export interface Wedges {
  /** The input's own vertex at each corner. */
  readonly indices: BufferHandle;
  readonly attributeRows: BufferHandle;
  readonly rowWidth: number;
  readonly seamWidth: number;
  /** Where each piece's wedges start, and how many times each piece is placed. */
  readonly rangeStarts: BufferHandle;
  readonly pieceCopies: BufferHandle;
}

export interface Rules {
  readonly wantedFaces: number;
  /** Zero for no bound. */
  readonly maxError: number;
  /** Faces that cross others already may go on doing so. */
  readonly keepsTangles: boolean;
  readonly wedges?: Wedges;
  /** A colour for each vertex, and the kernel of `colors.wesl`, which holds those between which it changes. */
  readonly painting?: { readonly vertexColors: BufferHandle; readonly kernel: Kernel };
}

export interface Tally {
  /** As placed in the scene. */
  readonly faces: number;
  /** Whether any vertex had a collapse to offer in the last round. */
  readonly hasOffers: boolean;
}

/** In bytes, as the shaders declare them. */
const SIZES = { vertex: 32, quadric: 48, tallies: 2048, bound: 32, sample: 20 };
/** Words of `Tallies`. */
const TALLY = { faces: 0, offered: 1, samples: 3 };
/** Of an election. Few vertices are left standing after these. */
const WAVES = 3;
const PYRAMID_FAN = 8;

interface PyramidLevel {
  readonly first: number;
  readonly count: number;
}

/** From the boxes around the faces up to a level of at most eight. */
function pyramidLevels(faceCount: number): PyramidLevel[] {
  const levels = [{ first: 0, count: Math.ceil(faceCount / PYRAMID_FAN) }];
  for (let top = levels[0]; top.count > PYRAMID_FAN; levels.push(top))
    top = { first: top.first + top.count, count: Math.ceil(top.count / PYRAMID_FAN) };
  return levels;
}

/** A welded mesh on its way to fewer faces. Call `start`, and then `round` and `sweep` as often as needed. */
export class Decimation {
  readonly #space: Workspace;
  readonly #kernels: SimplifyKernels;
  readonly #mesh: GpuMesh;
  readonly #rules: Rules;
  readonly #buffers: Readonly<Record<string, BufferHandle>>;
  /** Three vertices per face, and with wedges three of those too. */
  #corners: BufferHandle[];
  #samples: { buffer: BufferHandle; count: number } | undefined;
  #faceCount: number;
  #liveCount = 0;
  #round = 0;

  constructor(space: Workspace, kernels: SimplifyKernels, mesh: GpuMesh, rules: Rules) {
    const { vertexCount, triangleCount } = mesh;
    const top = pyramidLevels(triangleCount).at(-1)!;
    const heads = space.buffer('fan heads', 4 * vertexCount);
    const links = space.buffer('fan links', 12 * triangleCount);
    this.#space = space;
    this.#kernels = kernels;
    this.#mesh = mesh;
    this.#rules = rules;
    this.#corners = rules.wedges ? [mesh.indices, rules.wedges.indices] : [mesh.indices];
    this.#faceCount = triangleCount;
    this.#buffers = {
      heads,
      links,
      fanHeads: heads,
      fanLinks: links,
      vertexStates: space.buffer('vertex states', SIZES.vertex * vertexCount),
      vertexQuadrics: space.buffer('quadrics', SIZES.quadric * vertexCount),
      liveVertices: space.buffer('live vertices', 4 * vertexCount),
      electedVertices: space.buffer('elected vertices', 4 * vertexCount),
      suspectVertices: space.buffer('suspect vertices', 4 * vertexCount),
      roundTallies: space.buffer('tallies', SIZES.tallies),
      pyramid: space.buffer('pyramid of boxes', SIZES.bound * (top.first + top.count)),
      faceWords: space.buffer('face words', 4 * triangleCount),
      oldFromNew: space.buffer('face order', 4 * triangleCount),
      counts: space.buffer('counts', 8),
    };
  }

  /** As of the last sweep: the faces that are left, as the input's vertices, or with wedges as those. */
  get faces(): Pick<GpuMesh, 'indices' | 'triangleCount'> {
    return { indices: this.#corners.at(-1)!, triangleCount: this.#faceCount };
  }

  async start(): Promise<Tally> {
    const { placeVertices, keyFaces, sort, sumPlanes, markPieces } = this.#kernels;
    const { positions, indices, vertexCount, bounds: box } = this.#mesh;
    const { faceWords, oldFromNew, counts, roundTallies } = this.#buffers;
    this.#submit((recorder, bindings) => {
      forEach(recorder, placeVertices, vertexCount, { ...bindings, givenPositions: positions });
      forEach(recorder, keyFaces, this.#faceCount, { ...bindings, givenIndices: indices, lowCorner: box.min });
      const kept = { buffer: counts, index: 0 };
      const { values } = sort(recorder, { keys: faceWords, count: this.#faceCount, bits: 30, kept });
      recorder.copy(values, oldFromNew, 4 * this.#faceCount);
    });
    this.#moveFaces(new Uint32Array(await this.#space.read(counts, 4))[0]);
    this.#submit((recorder, bindings) => {
      this.#linkFans(recorder, bindings);
      this.#listLive(recorder);
    });
    [this.#liveCount] = new Uint32Array(await this.#space.read(counts, 4, 4));
    this.#submit((recorder, bindings) => {
      forEach(recorder, this.#kernels.sortFans, this.#liveCount, bindings);
      forEach(recorder, sumPlanes, this.#liveCount, bindings);
      const { painting } = this.#rules;
      if (painting)
        forEach(recorder, painting.kernel, this.#faceCount, { ...bindings, vertexColors: painting.vertexColors });
      if (this.#rules.wedges) forEach(recorder, markPieces, this.#liveCount, bindings);
      else recorder.copy(counts, roundTallies, 4, 0, 4 * TALLY.faces);
    });
    if (this.#rules.maxError > 0) await this.#listSamples();
    const faces = this.#rules.wedges ? (await this.#readTallies())[TALLY.faces] : this.#faceCount;
    return { faces, hasOffers: true };
  }

  /**
   * Queues one round of collapses, in three submissions so that none is long on a slow GPU. `spareFaces` and `isAfresh` are
   * as in the shaders' `Settings`.
   */
  round(spareFaces: number, isAfresh: boolean): void {
    const [kernels, liveCount, sampleCount] = [this.#kernels, this.#liveCount, this.#samples?.count ?? 0];
    const pace = { spareFaces, isAfresh };
    this.#submit((recorder, bindings) => {
      this.#linkFans(recorder, bindings);
      for (const kernel of [kernels.sortFans, kernels.choose]) forEach(recorder, kernel, liveCount, bindings);
    }, pace);
    this.#submit((recorder, bindings) => {
      forEach(recorder, kernels.tallyOffers, liveCount, bindings);
      forEach(recorder, kernels.drawLine, 1, bindings);
      forEach(recorder, kernels.nominate, liveCount, bindings);
      for (let wave = 1; wave <= WAVES; wave++) forEach(recorder, kernels.elect, liveCount, { ...bindings, wave });
      forEach(recorder, kernels.settleRivals, liveCount, bindings);
      if (sampleCount > 0) forEach(recorder, kernels.testSamples, sampleCount, bindings);
    }, pace);
    this.#submit((recorder, bindings) => {
      this.#guard(recorder, { ...bindings, pyramidLevel: this.#fitPyramid(recorder, bindings) });
      if (sampleCount > 0) forEach(recorder, kernels.followCollapses, sampleCount, bindings);
      if (this.#rules.wedges) forEach(recorder, kernels.handOverWedges, liveCount, bindings);
      forEach(recorder, kernels.collapse, liveCount, bindings);
    }, pace);
    this.#round++;
  }

  /** Waits for the rounds so far, and closes the gaps that they left among the faces and the vertices. */
  async sweep(): Promise<Tally> {
    const { faceWords, oldFromNew, counts } = this.#buffers;
    this.#submit((recorder, bindings) => {
      const total = { buffer: counts, index: 0 };
      forEach(recorder, this.#kernels.markLeft, this.#faceCount, bindings);
      this.#kernels.compact(recorder, { input: faceWords, output: oldFromNew, count: this.#faceCount, total });
      this.#listLive(recorder);
    });
    const [tallies, left] = await Promise.all([this.#readTallies(), this.#space.read(counts, 8)]);
    const [faceCount, liveCount] = new Uint32Array(left);
    this.#liveCount = liveCount;
    this.#moveFaces(faceCount);
    return { faces: tallies[TALLY.faces], hasOffers: tallies[TALLY.offered] > 0 };
  }

  #submit(record: (recorder: Recorder, bindings: Bindings) => void, pace = { spareFaces: 0, isAfresh: false }): void {
    const { wedges, painting: _, ...rules } = this.#rules;
    const { rowWidth = 0, seamWidth = 0, attributeRows, rangeStarts, pieceCopies } = wedges ?? {};
    const simplifySettings = {
      ...rules,
      ...pace,
      scale: 1 / (bounds.longestSide(this.#mesh.bounds) || 1),
      faceCount: this.#faceCount,
      round: this.#round,
      dropsParts: rules.maxError === 0,
      rowWidth,
      seamWidth,
    };
    const [cornerVertices, cornerWedges] = this.#corners;
    const changing = { cornerVertices, cornerWedges, samples: this.#samples?.buffer, simplifySettings };
    const bindings = { ...this.#buffers, ...changing, attributeRows, rangeStarts, pieceCopies };
    this.#space.gpu.submit('simplify', (recorder) => record(recorder, bindings));
  }

  async #readTallies(): Promise<Uint32Array> {
    return new Uint32Array(await this.#space.read(this.#buffers.roundTallies, 16));
  }

  #linkFans(recorder: Recorder, bindings: Bindings): void {
    recorder.clear(this.#buffers.heads);
    forEach(recorder, this.#kernels.linkFans, this.#faceCount, bindings);
  }

  #listLive(recorder: Recorder): void {
    const { heads, liveVertices, counts } = this.#buffers;
    const total = { buffer: counts, index: 1 };
    this.#kernels.compact(recorder, { input: heads, output: liveVertices, count: this.#mesh.vertexCount, total });
  }

  /** Keeps the first `faceCount` faces that `oldFromNew` lists. The input's own buffers are never written. */
  #moveFaces(faceCount: number): void {
    const before = this.#corners;
    const isInput = before[0] === this.#mesh.indices;
    this.#corners = before.map(() => this.#space.buffer('corners', 12 * faceCount));
    this.#faceCount = faceCount;
    this.#submit((recorder, bindings) => {
      const { moveFaces, followSweep } = this.#kernels;
      before.forEach((givenIndices, i) =>
        forEach(recorder, moveFaces, faceCount, { ...bindings, givenIndices, movedIndices: this.#corners[i] }),
      );
      const newFromOld = this.#buffers.faceWords;
      if (this.#samples) forEach(recorder, followSweep, this.#samples.count, { ...bindings, newFromOld });
    });
    if (!isInput) this.#space.free(...before);
  }

  /** Returns the top level. */
  #fitPyramid(recorder: Recorder, bindings: Bindings): Bindings[string] {
    const levels = pyramidLevels(this.#faceCount);
    const uniforms = levels.map(({ first }, i) => ({
      level: i + 1,
      first,
      firstBelow: levels[i - 1]?.first ?? 0,
      endBelow: first,
    }));
    levels.forEach(({ count }, i) => {
      const kernel = i === 0 ? this.#kernels.boundFaces : this.#kernels.boundLevel;
      forEach(recorder, kernel, count, { ...bindings, pyramidLevel: uniforms[i] });
    });
    return uniforms.at(-1);
  }

  #guard(recorder: Recorder, bindings: Bindings): void {
    // A software GPU steps even an idle thread through the whole kernel.
    const [lanes, workgroups] = this.#space.gpu.adapter.software ? [4, 8] : [16, Math.ceil(this.#liveCount / THREADS)];
    forEach(recorder, this.#kernels.screen, this.#liveCount, bindings);
    for (const isAppeal of this.#rules.keepsTangles ? [false, true] : [false])
      forEach(recorder, this.#kernels.guard, THREADS * workgroups, { ...bindings, trial: { lanes, isAppeal } });
  }

  /** The first pass only counts them. */
  async #listSamples(): Promise<void> {
    const list = (count: number): void => {
      this.#samples = { buffer: this.#space.buffer('samples', SIZES.sample * (count || 1)), count };
      this.#submit((recorder, bindings) => {
        recorder.clear(this.#buffers.roundTallies, 4 * TALLY.samples, 4);
        forEach(recorder, this.#kernels.listSamples, this.#liveCount, bindings);
      });
    };
    list(0);
    list((await this.#readTallies())[TALLY.samples]);
  }
}
