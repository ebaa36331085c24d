/** The last step of every point cloud reader: from a stream of points in double precision to primitives. */
import { gather, sequence } from '../../geometry/maths/arrays.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import type { Primitive } from '../../geometry/meshes/mesh.ts';
import { pointRadius } from '../../geometry/points/point-radius.ts';
import { checkCount, formatCount, MAX_VERTICES } from '../limits.ts';
import { colorBytes, fullScaleOf } from '../mesh/colors.ts';
import { mendedNormals } from '../mesh/mend-normals.ts';
import { LARGEST_COORDINATE } from '../mesh/whole.ts';
import type { ReadContext } from '../reader.ts';
import { exactPieces } from './exact-pieces.ts';
import { intensityStretch } from './intensities.ts';

/** Where each value of a point stands in `CloudBuilder.point`. Positions, colours and normals take three places. */
export const SLOT = { position: 0, color: 3, normal: 6, intensity: 9, class: 10 } as const;

export interface CloudLayout {
  readonly color?: boolean;
  readonly normal?: boolean;
  readonly intensity?: boolean;
  readonly class?: boolean;
  /** The value of a colour channel at its brightest. Without it, the values decide between 1, 255 and 65,535. */
  readonly fullColor?: number;
  /** The smallest difference between the file's coordinates. */
  readonly step?: number;
}

/** Some of a cloud's points. Their positions are stored less `origin`. */
export interface CloudPiece {
  readonly primitive: Primitive;
  readonly origin: Vec3;
}

/** Only this many points are held in double precision at a time. */
const BLOCK_POINTS = 2 ** 21;
const FIRST_BLOCK_POINTS = 1024;

interface Block {
  readonly positions: Float64Array;
  readonly colors: Float32Array;
  readonly normals: Float32Array;
  readonly intensities: Float32Array;
  readonly classes: Uint8Array;
}

/** A piece whose colours and intensities still wait for the range of the whole cloud. */
interface Draft {
  readonly origin: Vec3;
  readonly positions: Float32Array<ArrayBuffer>;
  readonly colors: Uint8Array<ArrayBuffer>;
  readonly fullColor: number;
  readonly normals: Float32Array<ArrayBuffer>;
  readonly intensities: Float32Array<ArrayBuffer>;
  readonly classes: Uint8Array<ArrayBuffer>;
}

const hasColor = ({ colors }: Draft): boolean => colors.some((value, at) => value > 0 && at % 4 < 3);

/** For a piece that took the colours to end lower than the rest of the cloud shows them to. */
function dimmed(colors: Uint8Array<ArrayBuffer>, factor: number): Uint8Array<ArrayBuffer> {
  return factor === 1 ? colors : colors.map((value, at) => (at % 4 < 3 ? Math.round(factor * value) : value));
}

export class CloudBuilder {
  /** The next point, laid out by `SLOT`. Fill it, then call `add`. */
  readonly point = new Float64Array(SLOT.class + 1);
  readonly #layout: CloudLayout;
  readonly #drafts: Draft[] = [];
  #block: Block;
  #inBlock = 0;
  #count = 0;
  #dropped = 0;

  constructor(layout: CloudLayout) {
    this.#layout = layout;
    this.#block = this.#createBlock(FIRST_BLOCK_POINTS);
  }

  add(): void {
    const { point } = this;
    if (!(Math.abs(point[0]) + Math.abs(point[1]) + Math.abs(point[2]) < LARGEST_COORDINATE / 9)) {
      this.#dropped++;
      return;
    }
    if (3 * this.#inBlock === this.#block.positions.length) this.#makeRoom();
    const { positions, colors, normals, intensities, classes } = this.#block;
    const index = this.#inBlock++;
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * index + axis] = point[axis];
      if (colors.length > 0) colors[3 * index + axis] = point[SLOT.color + axis];
      if (normals.length > 0) normals[3 * index + axis] = point[SLOT.normal + axis];
    }
    if (intensities.length > 0) intensities[index] = point[SLOT.intensity];
    if (classes.length > 0) classes[index] = point[SLOT.class];
  }

  /** Writers fill the fields that they have no values for with zeros, and such a field is left out. */
  finish(context: ReadContext): CloudPiece[] {
    this.#endBlock();
    if (this.#dropped > 0)
      context.warn(`Points whose positions are not numbers were dropped: ${formatCount(this.#dropped)}.`);
    const drafts = this.#drafts;
    const fullColor = drafts.reduce((most, draft) => Math.max(most, draft.fullColor), 0);
    const isColored = drafts.some(hasColor);
    const hasNormals = drafts.some(({ normals }) => normals.some(Boolean));
    const isClassified = drafts.some(({ classes }) => classes.some(Boolean));
    const stretch = intensityStretch(drafts.map(({ intensities }) => intensities));
    const radius = drafts.length > 1 ? pointRadius(drafts) : undefined;
    return drafts.splice(0).map(({ origin, positions, ...draft }) => {
      const shape = { kind: 'points', positions, indices: new Uint32Array(0) } as const;
      const primitive = {
        ...shape,
        colors: isColored ? dimmed(draft.colors, draft.fullColor / fullColor) : undefined,
        normals: hasNormals ? (mendedNormals(draft.normals, shape) as Primitive['normals']) : undefined,
        intensities: stretch?.(draft.intensities),
        classes: isClassified ? draft.classes : undefined,
        pointRadius: radius,
        material: 0,
        bounds: bounds.ofPositions(positions),
      };
      return { primitive, origin };
    });
  }

  #createBlock(room: number): Block {
    const roomFor = (field: boolean | undefined): number => (field ? room : 0);
    return {
      positions: new Float64Array(3 * room),
      colors: new Float32Array(3 * roomFor(this.#layout.color)),
      normals: new Float32Array(3 * roomFor(this.#layout.normal)),
      intensities: new Float32Array(roomFor(this.#layout.intensity)),
      classes: new Uint8Array(roomFor(this.#layout.class)),
    };
  }

  #makeRoom(): void {
    if (this.#inBlock === BLOCK_POINTS) return this.#endBlock();
    const larger = this.#createBlock(2 * this.#inBlock);
    for (const field of Object.keys(larger) as (keyof Block)[]) larger[field].set(this.#block[field]);
    this.#block = larger;
  }

  #endBlock(): void {
    const [block, count] = [this.#block, this.#inBlock];
    this.#inBlock = 0;
    checkCount((this.#count += count), MAX_VERTICES, 'points or more');
    for (const { points, origin, positions } of exactPieces(block.positions, sequence(count), this.#layout.step)) {
      const pick = <T extends Float32Array | Uint8Array>(values: T, width: number): T & { buffer: ArrayBuffer } =>
        gather(values, values.length > 0 ? width : 0, points);
      const colors = pick(block.colors, 3);
      const fullColor = this.#layout.fullColor ?? fullScaleOf(colors);
      this.#drafts.push({
        origin,
        positions,
        colors: colorBytes(colors, fullColor) as Draft['colors'],
        fullColor,
        normals: pick(block.normals, 3) as Draft['normals'],
        intensities: pick(block.intensities, 1) as Draft['intensities'],
        classes: pick(block.classes, 1) as Draft['classes'],
      });
    }
  }
}
