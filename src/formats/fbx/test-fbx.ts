/** For tests: one small scene, as a text or a binary FBX file. */
import { zlibSync } from 'fflate';

type Value = string | number | Uint8Array | Float64Array | Int32Array;
export type FbxRecord = [name: string, values: Value[], children?: FbxRecord[]];

const SECOND = 46_186_158_000;

const settings = (...rows: Value[][]): FbxRecord => [
  'Properties70',
  [],
  rows.map(([name, type, ...values]) => ['P', [name, type, '', '', ...values]]),
];
const model = (id: number, type: string, ...rows: Value[][]): FbxRecord => [
  'Model',
  [id, `Model::${id === 12 ? 'SECRET' : 'same'}`, type],
  [settings(...rows)],
];
const moved = (...offset: number[]): Value[] => ['Lcl Translation', 'Lcl Translation', ...offset];
const shift = (x: number): Float64Array => Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1);

export interface FbxOptions {
  readonly picture?: Uint8Array;
  /** The joint was at x = 1 when it was bound, and is at x = 3 now. */
  readonly skinned?: boolean;
  /** Further settings of the node that the clip moves. */
  readonly moving?: Value[][];
  readonly indices?: number[];
}

/** In inches, with Z up: a textured square of side 1 at x = 10, a hidden one, and a camera. A clip lifts it by 4 in 2 seconds. */
export function fbxScene({ picture, skinned, moving = [], indices = [0, 1, 2, ~3] }: FbxOptions = {}): FbxRecord[] {
  const path = 'C:\\Users\\SECRET\\maps\\Wood.png';
  const skin: FbxRecord[] = [
    model(14, 'LimbNode', moved(3, 0, 0)),
    ['Deformer', [50, 'Deformer::', 'Skin'], [['Version', [101]]]],
    [
      'Deformer',
      [51, 'SubDeformer::', 'Cluster'],
      [
        ['Indexes', [Int32Array.of(0, 1, 2, 3)]],
        ['Weights', [Float64Array.of(1, 1, 1, 1)]],
        ['Transform', [shift(-1)]],
        ['TransformLink', [shift(1)]],
      ],
    ],
  ];
  const links = `11 0,13 0,20 11,30 11,31 30 DiffuseColor,32 31,41 40,42 41,42 ${skinned ? 14 : 11} Lcl_Translation,43 42 d|Z,${
    skinned ? '14 0,50 20,51 50,14 51' : '12 0,20 12'
  }`;
  return [
    [
      'FBXHeaderExtension',
      [],
      [
        ['FBXVersion', [7400]],
        ['Creator', ['SECRET']],
      ],
    ],
    ['GlobalSettings', [], [settings(['UpAxis', 'int', 2], ['UnitScaleFactor', 'double', 2.54])]],
    [
      'Objects',
      [],
      [
        model(11, 'Mesh', moved(10, 0, 0), ...moving),
        model(13, 'Camera'),
        ...(skinned ? skin : [model(12, 'Mesh', ['Visibility', 'Visibility', 0])]),
        [
          'Geometry',
          [20, 'Geometry::', 'Mesh'],
          [
            ['Vertices', [Float64Array.of(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0)]],
            ['PolygonVertexIndex', [Int32Array.from(indices)]],
            [
              'LayerElementUV',
              [0],
              [
                ['MappingInformationType', ['ByPolygonVertex']],
                ['ReferenceInformationType', ['Direct']],
                ['UV', [Float64Array.of(0, 0, 1, 0, 1, 1, 0, 1)]],
              ],
            ],
          ],
        ],
        ['Material', [30, 'Material::Holz für Tür', ''], [settings(['DiffuseColor', 'Color', 1, 0, 0])]],
        ['Texture', [31, 'Texture::', ''], [['FileName', [path]]]],
        [
          'Video',
          [32, 'Video::', 'Clip'],
          [
            ['Filename', [path]],
            ['Content', [picture ?? new Uint8Array(0)]],
          ],
        ],
        ['AnimationStack', [40, 'AnimStack::Lift', ''], [settings()]],
        ['AnimationLayer', [41, 'AnimLayer::', ''], [settings()]],
        ['AnimationCurveNode', [42, 'AnimCurveNode::T', ''], [settings()]],
        [
          'AnimationCurve',
          [43, 'AnimCurve::', ''],
          [
            ['KeyTime', [Float64Array.of(0, 2 * SECOND)]],
            ['KeyValueFloat', [Float64Array.of(0, 4)]],
          ],
        ],
      ],
    ],
    [
      'Connections',
      [],
      links.split(',').map((link) => {
        const [from, to, ...property] = link.split(' ');
        return ['C', [property.length > 0 ? 'OP' : 'OO', Number(from), Number(to), ...property]];
      }),
    ],
  ];
}

export function textFbx(records: FbxRecord[], indent = ''): string {
  const lines = records.map(([name, values, children]) => {
    const [first] = values;
    if (first instanceof Uint8Array)
      return `${indent}${name}: ,\n${indent} "${Buffer.from(first).toString('base64')}"\n`;
    if (typeof first === 'object')
      return `${indent}${name}: *${first.length} {\n${indent}\ta: ${first.join()}\n${indent}}\n`;
    const line = `${indent}${name}: ${values.map((value) => (typeof value === 'string' ? `"${value}"` : value)).join(', ')}`;
    return children ? `${line} {\n${textFbx(children, `${indent}\t`)}${indent}}\n` : `${line}\n`;
  });
  return (indent ? '' : '; FBX 7.4.0 project file\n') + lines.join('');
}

const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);

function binaryValue(value: Value): Buffer[] {
  if (typeof value === 'number') return [Buffer.from('D'), Buffer.from(Float64Array.of(value).buffer)];
  if (value instanceof Uint8Array) return [Buffer.from('R'), words(value.length), Buffer.from(value)];
  if (typeof value === 'string') {
    const text = Buffer.from(value.replace(/^(\w+)::(.*)/, '$2\0\x01$1'));
    return [Buffer.from('S'), words(text.length), text];
  }
  const packed = Buffer.from(zlibSync(new Uint8Array(value.buffer)));
  return [Buffer.from(value instanceof Int32Array ? 'i' : 'd'), words(value.length, 1, packed.length), packed];
}

function binaryRecords(records: FbxRecord[], start: number): Buffer {
  let bytes = Buffer.alloc(0);
  for (const [name, values, children] of records) {
    const own = Buffer.concat([Buffer.of(name.length), Buffer.from(name), ...values.flatMap(binaryValue)]);
    const inside = start + bytes.length + 12 + own.length;
    const below = children ? binaryRecords(children, inside) : Buffer.alloc(0);
    bytes = Buffer.concat([
      bytes,
      words(inside + below.length, values.length, own.length - name.length - 1),
      own,
      below,
    ]);
  }
  return Buffer.concat([bytes, Buffer.alloc(13)]);
}

export const binaryFbx = (records: FbxRecord[]): Buffer<ArrayBuffer> =>
  Buffer.concat([Buffer.from('Kaydara FBX Binary  \0\x1a\0'), words(7400), binaryRecords(records, 27)]);
