import { gather } from '../../geometry/maths/arrays.ts';
import type { Body } from '../../geometry/meshes/bodies.ts';
import type { Credit } from '../../geometry/models/provenance.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { firstAtSamePosition } from '../../geometry/meshes/topology.ts';
import { blobSpool } from '../bytes/spool.ts';
import { joinDeflated } from '../deflate/join.ts';
import { inPieces, ROWS_PER_PIECE, runsOf, type Run } from '../mesh/text-pieces.ts';
import type { MeshToWrite, Teamwork } from '../mesh/writer.ts';
import { ALONE, inOrder } from '../team/team.ts';
import { writeZip } from '../zip/write-zip.ts';
import { metadataFrom } from './credits.ts';
import { UNITS } from './units.ts';
import type { ModelRows } from './write-rows.ts';

const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';
const CONTENT_TYPES = `${DECLARATION}<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>\n`;
const RELATIONSHIPS = `${DECLARATION}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>\n`;
const CORE = 'http://schemas.microsoft.com/3dmanufacturing/core/2015/02';
const MATERIALS = 'http://schemas.microsoft.com/3dmanufacturing/material/2015/02';
/** A worker takes about as long to start as so many pieces take to write. */
const PIECES_PER_WORKER = 2;

export interface BodyToWrite {
  readonly mesh: MeshToWrite;
  /** The file's coordinates are the mesh's plus this. */
  readonly origin: Vec3;
  readonly body?: Body;
}

export interface Options3mf extends Teamwork {
  /** The unit that the file declares. By default 1. */
  readonly millimetresPerUnit?: number;
  readonly credits?: readonly Credit[];
}

/** XML has no way to write control characters. */
const escaped = (text: string): string =>
  text.replace(/[\p{Cc}\ufffe\uffff]/gu, ' ').replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const objectTag = (id: number, name: string | undefined, more = ''): string =>
  `<object id="${id}"${name ? ` name="${escaped(name)}"` : ''} type="model"${more}>`;

/** The distinct colours as text, and each vertex's index among them. */
function paletteOf(colors: Uint8Array): { palette: string[]; entryOfVertex: Uint32Array } {
  const entries = new Map<number, number>();
  const entryOfVertex = new Uint32Array(colors.length / 4).map((_, vertex) => {
    const color = (colors[4 * vertex] << 16) | (colors[4 * vertex + 1] << 8) | colors[4 * vertex + 2];
    if (!entries.has(color)) entries.set(color, entries.size);
    return entries.get(color)!;
  });
  const palette = Array.from(entries.keys(), (color) => `#${color.toString(16).toUpperCase().padStart(6, '0')}`);
  return { palette, entryOfVertex };
}

/** The vertices that are the first at their position, and each vertex's place among those. */
function weld(positions: Float32Array): { kept: Uint32Array; placeOfVertex: Uint32Array } {
  const placeOfVertex = firstAtSamePosition(positions);
  const kept = new Uint32Array(placeOfVertex.length);
  let count = 0;
  for (let vertex = 0; vertex < kept.length; vertex++) {
    const first = placeOfVertex[vertex];
    if (first === vertex) kept[count] = vertex;
    placeOfVertex[vertex] = first === vertex ? count++ : placeOfVertex[first];
  }
  return { kept: kept.subarray(0, count), placeOfVertex };
}

/** A slicer judges a 3MF by its indices alone, so equal positions become one vertex, and colours go to the corners. */
function* objectLines(
  { mesh: { positions, indices, colors }, origin, body }: BodyToWrite,
  id: number,
  paletteId: number,
): Generator<Run<ModelRows>> {
  const painted = colors && paletteOf(colors);
  if (painted) {
    yield `<m:colorgroup id="${paletteId}">`;
    for (const color of painted.palette) yield `<m:color color="${color}"/>`;
    yield '</m:colorgroup>';
  }
  yield `${objectTag(id, body?.name, painted ? ` pid="${paletteId}" pindex="0"` : '')}\n<mesh>\n<vertices>`;
  const { kept, placeOfVertex } = weld(positions);
  yield* runsOf(kept.length, (first, end) => ({ positions: gather(positions, 3, kept.subarray(first, end)), origin }));
  yield '</vertices>\n<triangles>';
  yield* runsOf(indices.length / 3, (first, end) => {
    const vertices = indices.subarray(3 * first, 3 * end);
    const entries = painted && gather(painted.entryOfVertex, 1, vertices);
    return { corners: gather(placeOfVertex, 1, vertices), entries, paletteId };
  });
  yield '</triangles>\n</mesh>\n</object>';
}

/** Each body is an object. The parts of an assembly are built as one item, or a slicer would drop each to the bed. */
function* modelLines(
  bodies: readonly BodyToWrite[],
  { millimetresPerUnit = 1, credits = [] }: Options3mf,
): Generator<Run<ModelRows>> {
  const unit = [...UNITS.keys()].find((name) => UNITS.get(name) === millimetresPerUnit);
  if (!unit) throw new RangeError(`3MF has no unit of ${millimetresPerUnit} mm`);
  const materials = bodies.some(({ mesh }) => mesh.colors) ? ` xmlns:m="${MATERIALS}"` : '';
  yield `${DECLARATION}<model unit="${unit}" xml:lang="en-US" xmlns="${CORE}"${materials}>`;
  for (const [name, text] of [['Application', 'Tessera'], ...metadataFrom(credits)])
    yield `<metadata name="${name}">${escaped(text)}</metadata>`;
  yield '<resources>';
  const items = new Map<unknown, { name?: string; ids: number[] }>();
  for (const [index, each] of bodies.entries()) {
    yield* objectLines(each, index + 1, bodies.length + index + 1);
    const { id: key = each, name } = each.body?.assembly ?? {};
    if (!items.get(key)?.ids.push(index + 1)) items.set(key, { name, ids: [index + 1] });
  }
  const built: number[] = [];
  for (const { name, ids } of items.values()) {
    built.push(ids.length === 1 ? ids[0] : 2 * bodies.length + built.length + 1);
    if (ids.length === 1) continue;
    yield `${objectTag(built.at(-1)!, name)}\n<components>`;
    for (const id of ids) yield `<component objectid="${id}"/>`;
    yield '</components>\n</object>';
  }
  yield '</resources>\n<build>';
  for (const id of built) yield `<item objectid="${id}"/>`;
  yield '</build>\n</model>';
}

export async function write3mf(bodies: readonly BodyToWrite[], options: Options3mf = {}): Promise<Blob> {
  const { team = ALONE, onProgress } = options;
  const pieces =
    bodies.reduce((sum, { mesh }) => sum + mesh.positions.length + mesh.indices.length, 0) / 3 / ROWS_PER_PIECE;
  const { blob, crc32, size } = await joinDeflated(
    inOrder(team.hire(pieces / PIECES_PER_WORKER), 'modelXml', inPieces(modelLines(bodies, options))),
    blobSpool(),
    (done) => onProgress?.(Math.min(1, done / pieces)),
  );
  const files = [
    { path: '[Content_Types].xml', blob: new Blob([CONTENT_TYPES]) },
    { path: '_rels/.rels', blob: new Blob([RELATIONSHIPS]) },
    { path: '3D/3dmodel.model', blob, crc32, inflatedSize: size },
  ];
  return new Blob([await writeZip(files)], { type: 'model/3mf' });
}
