/** Writes COLMAP's binary model: for each file a 64-bit count, then little-endian records. Ids count from 1. */
import type { SparseModel } from '../../geometry/captures/sparse-model.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';

const [OPENCV_MODEL, OPENCV_FISHEYE_MODEL] = [4, 5];

export const COLMAP_PATHS = ['sparse/0/cameras.bin', 'sparse/0/images.bin', 'sparse/0/points3D.bin'] as const;

class Records {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly #view: DataView;
  #at = 0;

  constructor(count: number, recordBytes: number) {
    this.bytes = new Uint8Array(8 + recordBytes);
    this.#view = new DataView(this.bytes.buffer);
    this.long(count);
  }

  word(value: number): this {
    this.#view.setUint32(this.#at, value, true);
    this.#at += 4;
    return this;
  }

  long(value: number): this {
    return this.word(value).word(0);
  }

  double(value: number): this {
    this.#view.setFloat64(this.#at, value, true);
    this.#at += 8;
    return this;
  }

  doubles(values: readonly number[]): this {
    for (const value of values) this.double(value);
    return this;
  }

  raw(bytes: Uint8Array): this {
    this.bytes.set(bytes, this.#at);
    this.#at += bytes.length;
    return this;
  }
}

function writeCameras({ lenses }: SparseModel): Records {
  const records = new Records(lenses.length, 88 * lenses.length);
  lenses.forEach(({ width, height, fx, fy, cx, cy, radial, isFisheye }, lens) => {
    records.word(lens + 1).word(isFisheye ? OPENCV_FISHEYE_MODEL : OPENCV_MODEL);
    records.long(width).long(height);
    records.doubles([fx, fy, cx, cy, ...radial, 0, 0]);
  });
  return records;
}

/** A photo lists only the features that see a point, in the order of the points. */
function writeImages({ cameras, trackStarts, sightingCameras, sightingPixels }: SparseModel): Records {
  const [sightingsOf, pointOf] = [cameras.map((): number[] => []), new Uint32Array(sightingCameras.length)];
  sightingCameras.forEach((camera, sighting) => sightingsOf[camera].push(sighting));
  trackStarts.forEach((start, point) => pointOf.fill(point, start, trackStarts[point + 1]));
  const names = cameras.map(({ name }) => new TextEncoder().encode(`${name}\0`));
  const size = names.reduce((sum, { length }) => sum + 72 + length, 24 * sightingCameras.length);
  const records = new Records(cameras.length, size);
  cameras.forEach(({ lens, position, rotation }, camera) => {
    const [x, y, z, w] = quat.inverse(rotation);
    records.word(camera + 1).doubles([w, x, y, z, ...quat.rotate([x, y, z, w], vec3.scale(position, -1))]);
    records.word(lens + 1).raw(names[camera]);
    records.long(sightingsOf[camera].length);
    for (const sighting of sightingsOf[camera]) {
      records.double(sightingPixels[2 * sighting]).double(sightingPixels[2 * sighting + 1]);
      records.long(pointOf[sighting] + 1);
    }
  });
  return records;
}

function writePoints({ cameras, positions, colors, errors, trackStarts, sightingCameras }: SparseModel): Records {
  const records = new Records(errors.length, 51 * errors.length + 8 * sightingCameras.length);
  const listed = new Uint32Array(cameras.length);
  errors.forEach((error, point) => {
    records.long(point + 1).doubles(vec3.at(positions, point));
    records.raw(colors.subarray(3 * point, 3 * point + 3)).double(error);
    records.long(trackStarts[point + 1] - trackStarts[point]);
    for (const camera of sightingCameras.subarray(trackStarts[point], trackStarts[point + 1]))
      records.word(camera + 1).word(listed[camera]++);
  });
  return records;
}

export function writeColmap(model: SparseModel): SourceFile[] {
  return [writeCameras, writeImages, writePoints].map((write, i) => ({
    path: COLMAP_PATHS[i],
    blob: new Blob([write(model).bytes]),
  }));
}
