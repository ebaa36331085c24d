/** The quantiser of a SOG on the CPU. `shaders/quantise/sog.wesl` is its twin. */
import * as bounds from '../../geometry/maths/bounds.ts';
import { cluster } from '../../geometry/splats/cluster.ts';
import {
  cellsPerStep,
  logarithmicBox,
  logarithmOf,
  logAreaAt,
  type CodedColumn,
  type Histogram,
  type SogPicture,
  type SogQuantiser,
} from '../../geometry/splats/quantiser.ts';
import { shValueCount } from '../../geometry/splats/splats.ts';
import { mortonOrder } from '../splat-output/morton-order.ts';
import { largestAt, PlacesQuantiser } from '../splat-output/strays.ts';
import { collectTable, type SplatTable } from '../splat-output/table.ts';
import { packSmallestThree, quantized, type SplatRun } from '../splat-output/writer.ts';
import { addValue, binOf, emptyHistogram, exactCodebook } from './codebook.ts';
import { FIRST_TAG, OPAQUE_BYTE } from './decode.ts';

type Table = SplatTable<Float32Array | Uint16Array>;

const texel = (red: number, green: number, blue: number, alpha = 255): number =>
  red | (green << 8) | (blue << 16) | (alpha << 24);

function smallestThreeTexel(rotations: Float32Array, splat: number): number {
  const word = packSmallestThree(rotations, splat, 8);
  return texel((word >> 16) & 255, (word >> 8) & 255, word & 255, FIRST_TAG + (word >> 24));
}

/** The axis of rotation, scaled so that unit length is half a turn. */
function axisAngleTexel(rotations: Float32Array, splat: number): number {
  const [w, x, y, z] = rotations.subarray(4 * splat, 4 * splat + 4);
  const sine = Math.sqrt(x * x + y * y + z * z);
  const factor = ((w < 0 ? -127 : 127) * Math.atan2(sine, Math.abs(w))) / (Math.PI / 2) / (sine || 1);
  return texel(quantized(128 + factor * x, 255), quantized(128 + factor * y, 255), quantized(128 + factor * z, 255));
}

/** A byte of each of a splat's three values. */
function tripleTexels(values: Uint16Array | Uint8Array, shift: number, texels: Uint32Array): void {
  for (let i = 0, at = 0; i < texels.length; i++, at += 3)
    texels[i] = texel((values[at] >> shift) & 255, (values[at + 1] >> shift) & 255, (values[at + 2] >> shift) & 255);
}

function codesOf(values: Float32Array, codeOfBin: Uint32Array): Uint8Array {
  const codes = new Uint8Array(values.length);
  for (let at = 0; at < codes.length; at++) codes[at] = codeOfBin[binOf(values[at])];
  return codes;
}

class TableQuantiser extends PlacesQuantiser implements SogQuantiser {
  readonly mostOpacity: number;
  readonly #table: Table;
  readonly #run: SplatRun;
  readonly #exactCodes = new Map<SogPicture, Uint8Array | undefined>();
  #steps = new Uint16Array(0);
  #weights = new Float32Array(0);
  #order: Uint32Array = new Uint32Array(0);
  #labels: ArrayLike<number>;

  constructor(table: Table, run: SplatRun) {
    super(table);
    [this.#table, this.#run, this.#labels] = [table, run, table.extra];
    this.mostOpacity = run.hasCores ? table.opacities.reduce((most, opacity) => Math.max(most, opacity), 1) : 1;
  }

  arrange(plainBox: bounds.Bounds): void {
    const { positions } = this.#table;
    const [box, steps] = [logarithmicBox(plainBox), (this.#steps = new Uint16Array(positions.length))];
    bounds.size(box).forEach((side, axis) => {
      const [low, factor] = [box.min[axis], 65535 / (side || 1)];
      for (let i = axis; i < steps.length; i += 3)
        steps[i] = quantized((logarithmOf(positions[i]) - low) * factor, 65535);
    });
    this.#order = mortonOrder(steps, cellsPerStep(box));
  }

  /**
   * By opacity and the size of the face. Large splats tend to lie far away, so size counts by its root, and only within
   * some steps of the middle one.
   */
  weigh(middleLogArea: number): void {
    const { logScales, opacities } = this.#table;
    const weights = (this.#weights = new Float32Array(this.count));
    for (let i = 0; i < weights.length; i++) {
      const logSize = (logAreaAt(logScales, i) - middleLogArea) / 2;
      weights[i] = (opacities[i] + 0.004) * Math.exp(Math.max(-4, Math.min(4, logSize)));
    }
  }

  async palette(most: number, onProgress: (share: number) => void): Promise<Float32Array> {
    const { shPalette, shDegree } = this.#run;
    if (shPalette) return shPalette;
    const points = { rows: this.#table.extra as Float32Array, width: shValueCount(shDegree), weights: this.#weights };
    const { centroids, labels } = cluster(points, most, onProgress);
    this.#labels = labels;
    return centroids;
  }

  exactCodebook(column: 'colors' | 'scales'): number[] | undefined {
    const exact = exactCodebook(column === 'colors' ? this.#table.dc : this.#table.logScales);
    this.#exactCodes.set(column, exact?.bytes);
    return exact?.entries;
  }

  async histogram(column: CodedColumn): Promise<Histogram> {
    const [{ dc, logScales }, weights, labels, histogram] = [
      this.#table,
      this.#weights,
      this.#labels,
      emptyHistogram(),
    ];
    for (let i = 0; i < weights.length; i++) {
      if (column === 'labels') histogram.totals[labels[i]] += weights[i];
      else if (column === 'colors') for (let at = 3 * i; at < 3 * i + 3; at++) addValue(histogram, dc[at], weights[i]);
      else {
        // The thickness of a flat splat hardly shows.
        for (let at = 3 * i, largest = largestAt(logScales, i); at < 3 * i + 3; at++)
          addValue(histogram, logScales[at], weights[i] * (0.002 + Math.exp(logScales[at] - largest)));
      }
    }
    return histogram;
  }

  async texels(picture: SogPicture, codeOfBin: Uint32Array = new Uint32Array(0)): Promise<Uint32Array<ArrayBuffer>> {
    const [own, ordered, order] = [new Uint32Array(this.count), new Uint32Array(this.count), this.#order];
    // Only the finished words are fetched out of order, since that misses the cache.
    this.#fill(own, picture, codeOfBin);
    for (let i = 0; i < order.length; i++) ordered[i] = own[order[i]];
    return ordered;
  }

  #fill(texels: Uint32Array, picture: SogPicture, codeOfBin: Uint32Array): void {
    const [{ logScales, dc, opacities, rotations }, labels] = [this.#table, this.#labels];
    const hasCores = this.mostOpacity > 1;
    if (picture === 'lowSteps' || picture === 'highSteps')
      return tripleTexels(this.#steps, picture === 'lowSteps' ? 0 : 8, texels);
    const coded = (values: Float32Array): Uint8Array => this.#exactCodes.get(picture) ?? codesOf(values, codeOfBin);
    if (picture === 'scales') return tripleTexels(coded(logScales), 0, texels);
    if (picture === 'colors') {
      tripleTexels(coded(dc), 0, texels);
      for (let i = 0; i < texels.length; i++) {
        const alpha = quantized(hasCores ? OPAQUE_BYTE * Math.sqrt(opacities[i]) : 255 * opacities[i], 255);
        texels[i] = (texels[i] & 0xffffff) | (alpha << 24);
      }
    } else if (picture === 'labels') {
      for (let i = 0; i < texels.length; i++) texels[i] = codeOfBin[labels[i]] | texel(0, 0, 0);
    } else {
      for (let i = 0; i < texels.length; i++)
        texels[i] = hasCores ? axisAngleTexel(rotations, i) : smallestThreeTexel(rotations, i);
    }
  }
}

export async function sogQuantiser(run: SplatRun): Promise<SogQuantiser> {
  return new TableQuantiser(await collectTable(run, ({ sh, shLabels }) => (run.shPalette ? shLabels! : sh!)), run);
}
