/** What is checked before Open CASCADE sees a file, since it reads a cut-off one in part and follows any assembly. */
import { asPlainText, decodeText } from '../bytes/encoding.ts';
import { byteString, readBytes } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { checkCount, checkFileSize, MAX_CAD_BYTES, MAX_CAD_PARTS, MAX_NESTING } from '../limits.ts';

const TEXTS_AND_COMMENTS = /'[^']*'|\/\*[^]*?(\*\/|$)/g;
/** Its first two references are the assembly and the part that it uses. */
const USE_OF_PART = /NEXT_ASSEMBLY_USAGE_OCCURRENCE\s*\([^#;]{0,200}#(\d+)\s*,\s*#(\d+)/g;

/** A few lines that each use the next one twice can stand for billions of parts. */
function checkAssemblies(entities: string): void {
  const partsOf = new Map<string, string[]>();
  for (const [, assembly, part] of entities.matchAll(USE_OF_PART)) {
    if (!partsOf.get(assembly)?.push(part)) partsOf.set(assembly, [part]);
  }
  const counts = new Map<string, number>();
  const count = (id: string, depth: number): number => {
    if (depth > MAX_NESTING) refuse(`its assemblies hold themselves, or are more than ${MAX_NESTING} deep`);
    if (!counts.has(id)) counts.set(id, partsOf.get(id)?.reduce((sum, part) => sum + count(part, depth + 1), 0) ?? 1);
    return counts.get(id)!;
  };
  for (const assembly of partsOf.keys()) checkCount(count(assembly, 0), MAX_CAD_PARTS, 'placed parts');
}

/** As UTF-8. */
export async function checkedStep(blob: Blob): Promise<Uint8Array> {
  checkFileSize(blob, MAX_CAD_BYTES);
  const text = decodeText(await readBytes(blob)).replace(/\r\n?/g, '\n');
  const entities = text.replace(TEXTS_AND_COMMENTS, '');
  if (!/^\s*ISO-10303-21/.test(entities)) refuse('it is not a STEP file');
  const end = text.lastIndexOf('END-ISO-10303-21');
  if (end < 0) refuse('it is cut off before its last line');
  checkAssemblies(entities);
  return new TextEncoder().encode(`${text.slice(0, end)}END-ISO-10303-21;\n`);
}

/** IGES counts its columns in bytes, so its text is not decoded. */
export async function checkedIges(blob: Blob): Promise<Uint8Array> {
  checkFileSize(blob, MAX_CAD_BYTES);
  const bytes = await readBytes(await asPlainText(blob));
  if (!/S[ 0]{6}1/.test(byteString(bytes.subarray(0, 1024)))) refuse('it is not an IGES file');
  const last = /S[ \d]{7}G[ \d]{7}D([ \d]{7})P([ \d]{7})/.exec(byteString(bytes.subarray(-4096)));
  if (!last) refuse('it is cut off before its last line');
  if (80 * (Number(last[1]) + Number(last[2])) > bytes.length) refuse('it has fewer lines than its last line counts');
  return bytes;
}
