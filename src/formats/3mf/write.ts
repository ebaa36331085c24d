import { strToU8, Zip, ZipDeflate } from 'fflate';
import type { Vec3 } from '../../geometry/vec3.ts';
import { firstAtSamePosition } from '../../geometry/topology.ts';
import { coordinateText, type MeshToWrite } from '../mesh/writer.ts';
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
function* modelLines(
  { positions, indices, colors, millimetresPerUnit = 1 }: MeshToWrite,
  origin: Vec3,
): Generator<string> {
  const unit = [...UNITS.keys()].find((name) => UNITS.get(name) === millimetresPerUnit);
  if (!unit) throw new RangeError(`3MF has no unit of ${millimetresPerUnit} mm`);
  const painted = colors && paletteOf(colors);
  yield `${DECLARATION}<model unit="${unit}" xml:lang="en-US" xmlns="${CORE}"${painted ? ` xmlns:m="${MATERIALS}"` : ''}>`;
  yield '<metadata name="Application">Tessera</metadata>\n<resources>';
  if (painted) {
    yield '<m:colorgroup id="2">';
    for (const color of painted.palette) yield `<m:color color="${color}"/>`;
    yield '</m:colorgroup>';
  }
  yield `<object id="1" type="model"${painted ? ' pid="2" pindex="0"' : ''}>\n<mesh>\n<vertices>`;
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
    yield `<triangle v1="${a}" v2="${b}" v3="${c}"${entries ? ` pid="2"${entries}` : ''}/>`;
  }
  yield '</triangles>\n</mesh>\n</object>\n</resources>\n<build><item objectid="1"/></build>\n</model>';
}

export function write3mf(mesh: MeshToWrite, origin: Vec3): Blob {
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
  add('3D/3dmodel.model', modelLines(mesh, origin));
  zip.end();
  return new Blob(parts, { type: 'model/3mf' });
}
