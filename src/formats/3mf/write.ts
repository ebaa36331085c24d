import { strToU8, Zip, ZipDeflate } from 'fflate';
import type { Body } from '../../geometry/meshes/bodies.ts';
import type { Credit } from '../../geometry/models/provenance.ts';
import type { Vec3 } from '../../geometry/maths/vec3.ts';
import { firstAtSamePosition } from '../../geometry/meshes/topology.ts';
import { coordinateText, type MeshToWrite } from '../mesh/writer.ts';
import { metadataFrom } from './credits.ts';
import { UNITS } from './units.ts';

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
/** The zip has no ZIP64 fields. */
const MAX_PART_BYTES = 2 ** 32 - 1;
const CHUNK_LENGTH = 1 << 20;

export interface BodyToWrite {
  readonly mesh: MeshToWrite;
  /** The file's coordinates are the mesh's plus this. */
  readonly origin: Vec3;
  readonly body?: Body;
}

export interface Options3mf {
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

/** A slicer judges a 3MF by its indices alone, so equal positions become one vertex, and colours go to the corners. */
function* objectLines(
  { mesh: { positions, indices, colors }, origin, body }: BodyToWrite,
  id: number,
  paletteId: number,
): Generator<string> {
  const painted = colors && paletteOf(colors);
  if (painted) {
    yield `<m:colorgroup id="${paletteId}">`;
    for (const color of painted.palette) yield `<m:color color="${color}"/>`;
    yield '</m:colorgroup>';
  }
  yield `${objectTag(id, body?.name, painted ? ` pid="${paletteId}" pindex="0"` : '')}\n<mesh>\n<vertices>`;
  const firstAtPosition = firstAtSamePosition(positions);
  const written = new Uint32Array(firstAtPosition.length);
  for (let vertex = 0, count = 0; vertex < written.length; vertex++) {
    written[vertex] = firstAtPosition[vertex] === vertex ? count++ : written[firstAtPosition[vertex]];
    if (firstAtPosition[vertex] !== vertex) continue;
    const [x, y, z] = origin.map((offset, axis) => coordinateText(positions[3 * vertex + axis], offset));
    yield `<vertex x="${x}" y="${y}" z="${z}"/>`;
  }
  yield '</vertices>\n<triangles>';
  for (let at = 0; at < indices.length; at += 3) {
    const corners = [indices[at], indices[at + 1], indices[at + 2]];
    const [a, b, c] = corners.map((vertex) => written[vertex]);
    // The format forbids a triangle that names a vertex twice.
    if (a === b || b === c || c === a) continue;
    const entries = painted && corners.map((vertex, i) => ` p${i + 1}="${painted.entryOfVertex[vertex]}"`).join('');
    yield `<triangle v1="${a}" v2="${b}" v3="${c}"${entries ? ` pid="${paletteId}"${entries}` : ''}/>`;
  }
  yield '</triangles>\n</mesh>\n</object>';
}

/** Each body is an object. The parts of an assembly are built as one item, or a slicer would drop each to the bed. */
function* modelLines(
  bodies: readonly BodyToWrite[],
  { millimetresPerUnit = 1, credits = [] }: Options3mf,
): Generator<string> {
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

export function write3mf(bodies: readonly BodyToWrite[], options: Options3mf = {}): Blob {
  const parts: Blob[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    parts.push(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  });
  const add = (path: string, lines: Iterable<string>): void => {
    // A fixed date keeps the bytes the same from run to run.
    const entry = Object.assign(new ZipDeflate(path, { level: 3 }), { mtime: new Date(2000, 0, 1) });
    zip.add(entry);
    let [text, length] = ['', 0];
    for (const line of lines) {
      text += `${line}\n`;
      length += line.length + 1;
      if (length > MAX_PART_BYTES) throw new RangeError('it is too large for a 3MF; simplify it, or export an STL');
      if (text.length < CHUNK_LENGTH) continue;
      entry.push(strToU8(text));
      text = '';
    }
    entry.push(strToU8(text), true);
  };
  add('[Content_Types].xml', [CONTENT_TYPES]);
  add('_rels/.rels', [RELATIONSHIPS]);
  add('3D/3dmodel.model', modelLines(bodies, options));
  zip.end();
  return new Blob(parts, { type: 'model/3mf' });
}
