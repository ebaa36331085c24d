/** The order in which the steps of a repair run. `docs/internals/repair.md` describes them. */
import type { FaultKind } from '../../geometry/meshes/faults.ts';
import type { HoleFill } from '../../geometry/meshes/repair-request.ts';
import { crowdedEdges, openCorners } from './connections.ts';
import { weldCracks } from './cracks.ts';
import { findCrossing } from './crossings.ts';
import { STYLE, type EditMesh, type Style } from './edit-mesh.ts';
import { fillHoles, nestRims } from './holes.ts';
import { countPinched, removeFins, removeRepeats, separateFans, type Separation } from './non-manifold.ts';
import { orientFaces } from './orient.ts';
import { keepOuterSurface } from './outer-surface.ts';
import type { Triangulate } from './polygons.ts';
import { findHoleRims, type HoleRim } from './rims.ts';
import { backSheets, findSheets } from './sheets.ts';
import { findSlivers, removeSlivers, removeSpecks, type Debris } from './slivers.ts';
import { findThin, thickenWalls } from './thin-walls.ts';

/** Rounding the new vertices can make new faults, each far smaller than the last. */
const MAX_ROUNDS = 12;
/** A round that leaves no fewer crossings is undone, and the next one is coarser. */
const MAX_FAILURES = 5;
const MAX_TIDYINGS = 4;

export interface MendSettings {
  readonly fill: HoleFill;
  readonly gap: number;
  readonly thickness: number;
  readonly triangulate: Triangulate;
}

/** Mends one body. */
export class Mender {
  readonly done = { weldedEdges: 0, filledHoles: 0, backedSheets: 0 };
  readonly #mesh: EditMesh;
  readonly #settings: MendSettings;
  /** How many faces cross, if that is known. */
  #crossing: number | undefined;

  constructor(mesh: EditMesh, settings: MendSettings) {
    this.#mesh = mesh;
    this.#settings = settings;
  }

  /** Fills these holes, and gives a back to the sheets whose rims are among them. */
  close(chosen: readonly HoleRim[], all = chosen, style?: Style): void {
    const [mesh, wanted, { thickness, triangulate, fill }] = [this.#mesh, new Set(chosen), this.#settings];
    const sheets = findSheets(mesh, all).filter(({ rims }) => wanted.has(outermost(rims)));
    for (const { rims } of sheets) for (const rim of rims) wanted.delete(rim);
    const groups = nestRims(mesh, [...wanted]);
    const backed = backSheets(mesh, sheets, thickness, style);
    fillHoles(mesh, groups, { triangulate, fill, style });
    mesh.compact();
    if (style !== undefined) return;
    this.done.backedSheets += backed;
    this.done.filledHoles += wanted.size;
  }

  /** Each fault brings along those that must be mended before it can be. */
  async mend(faults: readonly FaultKind[], onProgress?: (share: number) => void): Promise<void> {
    const [mesh, { fill, gap, thickness }] = [this.#mesh, this.#settings];
    const has = (...kinds: FaultKind[]): boolean => kinds.some((kind) => faults.includes(kind));
    const [fills, uncrosses] = [has('holes') && fill !== 'none', has('intersectingFaces', 'thinFaces')];
    if (has('holes') || uncrosses) this.done.weldedEdges += weldCracks(mesh, gap);
    if (has('degenerateFaces') || uncrosses) removeSlivers(mesh);
    const thins =
      has('nonManifoldEdges', 'nonManifoldVertices') ||
      uncrosses ||
      (fills && findHoleRims(mesh).some(({ isCrowded }) => isCrowded));
    if (thins) {
      removeRepeats(mesh);
      removeFins(mesh);
    }
    if (has('flippedFaces') || uncrosses) await orientFaces(mesh);
    if (thins) this.#separateEdges({ onlyEdges: true, inPlace: uncrosses });
    onProgress?.(0.2);
    const faceCount = mesh.faceCount;
    if (fills || uncrosses) this.close(findHoleRims(mesh), undefined, fills ? undefined : STYLE.scaffold);
    if ((has('flippedFaces') || uncrosses) && (thins || mesh.faceCount !== faceCount)) await orientFaces(mesh);
    if (has('thinFaces')) await thickenWalls(mesh, thickness);
    onProgress?.(0.4);
    if (uncrosses) await this.uncross();
    else if (has('nonManifoldVertices')) separateFans(mesh);
    if (uncrosses && !fills) {
      const { styles } = mesh;
      mesh.removeWhere((face) => styles[face] === STYLE.scaffold);
      separateFans(mesh);
    }
    mesh.weld();
  }

  /** Of a closed surface that faces outwards: leaves a solid without crossings, slivers or places where it touches itself. */
  async uncross(debris?: Debris): Promise<void> {
    const mesh = this.#mesh;
    if (debris) this.#tidy(debris);
    let crossing = findCrossing(mesh);
    if (crossing.size === 0 && !debris && this.#tidy()) crossing = findCrossing(mesh);
    for (let round = 0, failures = 0; crossing.size > 0 && round < MAX_ROUNDS && failures < MAX_FAILURES; round++) {
      const [restore, firstVertex] = [mesh.save(), mesh.vertexCount];
      // Swelling closes gaps of no width, and shrinking removes walls of no thickness.
      const swelling = 2 * mesh.rounding * 2 ** failures;
      keepOuterSurface(mesh, crossing, round % 2 === 0 ? swelling : -swelling, this.#settings.triangulate);
      this.#tidy({ height: 4 * swelling, firstVertex });
      const left = findCrossing(mesh);
      if (round === 0 || left.size < crossing.size) crossing = left;
      else {
        restore();
        failures++;
      }
    }
    this.#crossing = crossing.size;
  }

  /** How many are left of a fault that has been mended. Flipped faces never are. */
  async count(kind: FaultKind): Promise<number> {
    const mesh = this.#mesh;
    const counters: Record<FaultKind, () => number | Promise<number>> = {
      holes: () => findHoleRims(mesh).length,
      nonManifoldEdges: () => crowdedEdges(mesh).length,
      nonManifoldVertices: () => countPinched(mesh),
      flippedFaces: () => 0,
      intersectingFaces: () => this.#crossing ?? findCrossing(mesh).size,
      degenerateFaces: () => findSlivers(mesh).length,
      thinFaces: async () => (await findThin(mesh, this.#settings.thickness)).size,
    };
    return counters[kind]();
  }

  #separateEdges(separation: Separation): void {
    for (let pass = 0; pass < MAX_TIDYINGS && crowdedEdges(this.#mesh).length > 0; pass++)
      separateFans(this.#mesh, separation);
  }

  /** Returns whether it changed anything. */
  #tidy(debris?: Debris): boolean {
    const mesh = this.#mesh;
    const stateOf = (): string => `${mesh.faceCount} ${mesh.vertexCount}`;
    const first = stateOf();
    for (let pass = 0, last = ''; pass < MAX_TIDYINGS && last !== stateOf(); pass++) {
      last = stateOf();
      mesh.weld();
      removeSlivers(mesh, pass === 0 ? debris : undefined);
      removeRepeats(mesh, true);
      this.#separateEdges({ onlyEdges: true });
      if (openCorners(mesh).length > 0) this.close(findHoleRims(mesh), undefined, STYLE.flat);
      separateFans(mesh);
    }
    if (debris) removeSpecks(mesh, debris);
    return stateOf() !== first;
  }
}

const outermost = (rims: readonly HoleRim[]): HoleRim => rims.reduce((a, b) => (b.perimeter > a.perimeter ? b : a));
