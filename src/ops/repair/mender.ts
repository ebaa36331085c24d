/** The order in which the steps of a repair run. `docs/internals/repair.md` describes them. */
import type { FaultKind } from '../../geometry/meshes/faults.ts';
import type { HoleFill } from '../../geometry/meshes/repair-request.ts';
import { coatThinWalls } from './coat.ts';
import { crowdedEdges, openCorners } from './connections.ts';
import { weldCracks } from './cracks.ts';
import { findCrossing } from './crossings.ts';
import { STYLE, type EditMesh, type Style } from './edit-mesh.ts';
import { fillHoles, nestRims } from './holes.ts';
import { countPinched, removeFins, removeRepeats, separateFans, type Separation } from './non-manifold.ts';
import { countOpposed, orientFaces } from './orient.ts';
import { keepOuterSurface, removeBuried } from './outer-surface.ts';
import type { Triangulate } from './polygons.ts';
import { findHoleRims, type HoleRim } from './rims.ts';
import { backSheets, findSheets } from './sheets.ts';
import { findSlivers, removeSlivers, removeSpecks, type Debris } from './slivers.ts';
import { findThin } from './thin-walls.ts';
import { collapseShortEdges, flipFolds, shiftFaces } from './untangle.ts';

/** Rounding the new vertices can make new crossings. Each round passes over the whole mesh, so a large one gets fewer. */
const [FEWEST_ROUNDS, MOST_ROUNDS, FACE_ROUNDS] = [10, 40, 3_000_000];
const MAX_TIDYINGS = 4;
/** The edge of a coat can leave a few faces thin. */
const MAX_COATS = 3;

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
    // Cutting a one-sided surface open along its seam has made new holes.
    if (uncrosses && openCorners(mesh).length > 0) await this.#tidy();
    onProgress?.(0.4);
    if (uncrosses) await this.uncross();
    else if (has('nonManifoldVertices')) separateFans(mesh);
    for (let coat = 0; has('thinFaces') && coat < MAX_COATS && (await coatThinWalls(mesh, thickness)); coat++) {
      await this.#tidy();
      await this.uncross();
      removeBuried(mesh, mesh.positions, 0);
      this.#crossing = undefined;
    }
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
    const { rounding } = mesh;
    if (debris) await this.#tidy(debris);
    let crossing = findCrossing(mesh);
    if (crossing.size === 0 && !debris && (await this.#tidy())) crossing = findCrossing(mesh);
    const cut = (swelling: number): number => {
      keepOuterSurface(mesh, crossing, swelling * rounding, this.#settings.triangulate);
      return 4 * Math.abs(swelling);
    };
    // Each gives the height of the debris that it leaves, in roundings, if any.
    const moves: (() => number | void)[] = [
      () => cut(2),
      () => flipFolds(mesh, crossing),
      () => cut(-2),
      () => collapseShortEdges(mesh, crossing, 64 * rounding),
      () => shiftFaces(mesh, crossing, -8 * rounding),
      () => cut(8),
      () => collapseShortEdges(mesh, crossing, 512 * rounding),
      () => shiftFaces(mesh, crossing, 32 * rounding),
      () => cut(-8),
      () => shiftFaces(mesh, crossing, -64 * rounding),
    ];
    const rounds = Math.max(FEWEST_ROUNDS, Math.min(MOST_ROUNDS, FACE_ROUNDS / mesh.faceCount));
    for (let round = 0, failures = 0; crossing.size > 0 && round < rounds && failures < moves.length; round++) {
      const [restore, firstVertex] = [mesh.save(), mesh.vertexCount];
      const height = moves[round % moves.length]();
      await this.#tidy(height ? { height: height * rounding, firstVertex } : undefined);
      const left = findCrossing(mesh);
      failures = round === 0 || left.size < crossing.size ? 0 : failures + 1;
      if (failures === 0) crossing = left;
      else restore();
    }
    this.#crossing = crossing.size;
  }

  /** How many are left of a fault that has been mended. */
  async count(kind: FaultKind): Promise<number> {
    const mesh = this.#mesh;
    const counters: Record<FaultKind, () => number | Promise<number>> = {
      holes: () => findHoleRims(mesh).length,
      nonManifoldEdges: () => crowdedEdges(mesh).length,
      nonManifoldVertices: () => countPinched(mesh),
      flippedFaces: () => countOpposed(mesh),
      intersectingFaces: () => this.#crossing ?? findCrossing(mesh).size,
      degenerateFaces: () => findSlivers(mesh).length,
      thinFaces: async () => new Set((await findThin(mesh, this.#settings.thickness)).map(({ face }) => face)).size,
    };
    return counters[kind]();
  }

  #separateEdges(separation: Separation): void {
    for (let pass = 0; pass < MAX_TIDYINGS && crowdedEdges(this.#mesh).length > 0; pass++)
      separateFans(this.#mesh, separation);
  }

  /** Returns whether it changed anything. */
  async #tidy(debris?: Debris): Promise<boolean> {
    const mesh = this.#mesh;
    const stateOf = (): string => `${mesh.faceCount} ${mesh.vertexCount}`;
    const first = stateOf();
    for (let pass = 0, last = ''; pass < MAX_TIDYINGS && last !== stateOf(); pass++) {
      last = stateOf();
      mesh.weld();
      removeSlivers(mesh, pass === 0 ? debris : undefined);
      removeRepeats(mesh, true);
      if (countOpposed(mesh) > 0) await orientFaces(mesh);
      this.#separateEdges({ onlyEdges: true });
      if (openCorners(mesh).length > 0) this.close(findHoleRims(mesh), undefined, STYLE.flat);
      separateFans(mesh);
    }
    if (debris) removeSpecks(mesh, debris);
    return stateOf() !== first;
  }
}

const outermost = (rims: readonly HoleRim[]): HoleRim => rims.reduce((a, b) => (b.perimeter > a.perimeter ? b : a));
