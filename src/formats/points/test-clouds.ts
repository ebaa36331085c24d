/** For tests: small point cloud files, and a plain view of what comes out of them. */
import { readFileSync } from 'node:fs';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import type { Model } from '../../geometry/models/model.ts';
import { CONTENT_BYTES, createPageHasher, PAGE_BYTES } from '../e57/pages.ts';

/** Every placed point, in the file's coordinates. */
export const pointsOf = ({ placements, primitives }: Model): vec3.Vec3[] =>
  placements.flatMap(({ primitive, modelFromPrimitive }) => {
    const { positions } = primitives[primitive];
    return Array.from({ length: positions.length / 3 }, (_, i) =>
      mat4.transformPoint(modelFromPrimitive, vec3.at(positions, i)),
    );
  });

/**
 * laspy wrote these. In millimetres from (500000, 5400000, 0), point i is at (123456 + 7i, 654321 + 11 (i mod 10),
 * 100000 + floor(i / 10)). Even points are green ground, and odd ones an orange building.
 */
export const lazFixture = (name: string): Uint8Array<ArrayBuffer> =>
  new Uint8Array(readFileSync(new URL(`../las/fixtures/${name}.laz`, import.meta.url)));

/** Of point format 2, in millimetres. A row has x, y and z, and then may have the byte of the class and the colour. */
export function lasFile(rows: readonly (readonly number[])[], offset = [0, 0, 0]): Uint8Array<ArrayBuffer> {
  const bytes = Buffer.alloc(227 + 26 * rows.length);
  bytes.write('LASF');
  bytes.set([1, 2], 24);
  bytes.write('SECRET', 26);
  bytes.writeUInt16LE(227, 94);
  bytes.writeUInt32LE(227, 96);
  bytes.set([2, 26], 104);
  bytes.writeUInt32LE(rows.length, 107);
  [0.001, 0.001, 0.001, ...offset].forEach((value, i) => bytes.writeDoubleLE(value, 131 + 8 * i));
  rows.forEach(([x, y, z, kind = 0, ...color], i) => {
    [x, y, z].forEach((value, axis) => bytes.writeInt32LE(value, 227 + 26 * i + 4 * axis));
    bytes[227 + 26 * i + 15] = kind;
    color.forEach((value, channel) => bytes.writeUInt16LE(value, 227 + 26 * i + 20 + 2 * channel));
  });
  return new Uint8Array(bytes);
}

export interface TestScan {
  /** Further elements of the scan. */
  readonly xml?: string;
  /** By name: the attributes of each field, its width in bits, and its stored integers. */
  readonly fields: Record<string, readonly [attributes: string, bits: number, values: readonly (number | bigint)[]]>;
}

function packed(bits: number, values: readonly (number | bigint)[]): Buffer {
  const whole = values.reduceRight<bigint>((all, value) => (all << BigInt(bits)) | BigInt(value), 0n);
  const length = Math.ceil((bits * values.length) / 8);
  return Buffer.from(Array.from({ length }, (_, i) => Number((whole >> BigInt(8 * i)) & 255n)));
}

const inFile = (at: number): bigint => BigInt(at + 4 * Math.floor(at / CONTENT_BYTES));

/** An E57 file without its checksums. Every stream is cut after five bytes, so that values reach across packets. */
export function e57Content(scans: readonly TestScan[]): Uint8Array<ArrayBuffer> {
  let content = Buffer.alloc(48);
  const described = scans.map(({ xml = '', fields }) => {
    const start = content.length;
    const section = Buffer.alloc(32).fill(1, 0, 1);
    section.writeBigUInt64LE(inFile(start + 32), 16);
    const streams = Object.values(fields).map(([, bits, values]) => packed(bits, values));
    const packets = [[0, 5], [5]].flatMap((range) => {
      const pieces = streams.map((stream) => stream.subarray(...range));
      const length = pieces.reduce((sum, piece) => sum + 2 + piece.length, 6);
      return [
        Buffer.from(Uint16Array.of(1, length - 1, pieces.length, ...pieces.map((piece) => piece.length)).buffer),
        ...pieces,
      ];
    });
    content = Buffer.concat([content, section, ...packets]);
    const prototype = Object.entries(fields).map(([name, [attributes]]) => `<${name} ${attributes}/>`);
    const count = Object.values(fields)[0][2].length;
    return `<vectorChild>${xml}<points fileOffset="${inFile(start)}" recordCount="${count}"><prototype type="Structure">${prototype.join('')}</prototype></points></vectorChild>`;
  });
  const xml = Buffer.from(`<e57Root><data3D>${described.join('')}</data3D></e57Root>`);
  content.write('ASTM-E57\x01');
  const fileBytes = PAGE_BYTES * Math.ceil((content.length + xml.length) / CONTENT_BYTES);
  [fileBytes, inFile(content.length), xml.length, PAGE_BYTES].forEach((value, i) =>
    content.writeBigUInt64LE(BigInt(value), 16 + 8 * i),
  );
  return new Uint8Array(Buffer.concat([content, xml]));
}

export async function inPages(content: Uint8Array): Promise<Uint8Array<ArrayBuffer>> {
  const hasher = await createPageHasher();
  const pages = new Uint8Array(PAGE_BYTES * Math.ceil(content.length / CONTENT_BYTES));
  for (let page = 0; page * PAGE_BYTES < pages.length; page++) {
    const own = pages.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES);
    own.set(content.subarray(page * CONTENT_BYTES, (page + 1) * CONTENT_BYTES));
    own.set(hasher.init().update(own.subarray(0, CONTENT_BYTES)).digest('binary'), CONTENT_BYTES);
  }
  return pages;
}

const MILLIMETRES = 'type="ScaledInteger" minimum="-1000" maximum="7000" scale="0.001"';

/** A posed scan with a missed return, and one in spherical coordinates. */
export const TWO_SCANS: readonly TestScan[] = [
  {
    xml: `<name><![CDATA[Hall & stairs]]></name><sensorSerialNumber>SECRET</sensorSerialNumber><pose><rotation><w>1</w><z>1</z></rotation><translation><x>500000</x><y>5400000</y><z/></translation></pose>`,
    fields: {
      cartesianX: [MILLIMETRES, 13, [2000, 0, 1001, 8000]],
      cartesianY: [MILLIMETRES, 13, [1000, 0, 3000, 0]],
      cartesianZ: ['type="Integer"', 64, [2n ** 63n, 0, 2n ** 63n + 3n, 2n ** 63n - 2n]],
      cartesianInvalidState: ['type="Integer" minimum="0" maximum="2"', 2, [0, 2, 0, 0]],
      intensity: ['type="Integer" minimum="0" maximum="2047"', 11, [100, 0, 300, 1100]],
    },
  },
  {
    fields: {
      sphericalRange: [MILLIMETRES, 13, [3000]],
      sphericalAzimuth: ['type="Float" precision="single"', 32, [0x3fc90fdb]],
      sphericalElevation: ['type="Integer" minimum="0" maximum="0"', 0, [0]],
      colorRed: ['type="Integer" minimum="0" maximum="15"', 4, [15]],
      colorGreen: ['type="Integer" minimum="0" maximum="15"', 4, [3]],
      colorBlue: ['type="Integer" minimum="0" maximum="15"', 4, [0]],
    },
  },
];

/** Two points at (1, 1, 1) and (1, 1, 2), the first red and the second blue. */
export function pcdFile(encoding: 'ascii' | 'binary' | 'binary_compressed'): Uint8Array<ArrayBuffer> {
  const header = `# .PCD v0.7\nVERSION 0.7\nFIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1\nWIDTH 2\nHEIGHT 1\nPOINTS 2\nDATA ${encoding}\n`;
  const [one, two, red, blue] = [
    [0, 0, 128, 63],
    [0, 0, 0, 64],
    [0, 0, 255, 0],
    [255, 0, 0, 0],
  ];
  const bodies = {
    ascii: '1 1 1 2.34180515e-38\n1 1 2 255\n',
    binary: [one, one, one, red, one, one, two, blue].flat(),
    // The sizes; four plain bytes; sixteen that repeat from four back; twelve plain bytes.
    binary_compressed: [21, 0, 0, 0, 32, 0, 0, 0, 3, ...one, 224, 7, 3, 11, ...two, ...red, ...blue],
  };
  return new Uint8Array(Buffer.concat([Buffer.from(header), Buffer.from(bodies[encoding])]));
}
