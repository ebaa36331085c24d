/** E57 (ASTM E2807): scans, each with a pose. Its photographs are not read. */
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { byteString, readBytes, viewOf } from '../bytes/read.ts';
import { refuse } from '../format-error.ts';
import { checkCount, checkHolds, checkInflation, MAX_JSON_BYTES, MAX_VERTICES, maxInflatedBytes } from '../limits.ts';
import { LARGEST_COORDINATE } from '../mesh/whole.ts';
import { cloudContents, type Scan } from '../points/contents.ts';
import { stepOf, type Reader } from '../reader.ts';
import { createPageHasher, PAGE_BYTES, PageReader } from './pages.ts';
import { readScan, recordCountOf } from './scan.ts';
import { childOf, numberOf, parseTree, type E57Element } from './tree.ts';

const HEADER_BYTES = 48;
const POSITION_BYTES = 12;

function poseOf(scan: E57Element): mat4.Mat4 {
  const values = (name: string, keys: readonly string[]): number[] =>
    keys.map((key) => numberOf(childOf(childOf(scan, 'pose'), name), key) ?? 0);
  const position = vec3.at(values('translation', ['x', 'y', 'z']), 0);
  if (vec3.length(position) > LARGEST_COORDINATE) refuse('the pose of a scan is damaged');
  const rotation = values('rotation', ['x', 'y', 'z', 'w']);
  const length = Math.hypot(...rotation);
  if (length === 0) return mat4.translation(position);
  const [x, y, z, w] = rotation.map((value) => value / length);
  return mat4.compose(position, [x, y, z, w], [1, 1, 1]);
}

export const readE57: Reader = async ({ blob }, context) => {
  const head = await readBytes(blob, 0, HEADER_BYTES);
  if (byteString(head.subarray(0, 8)) !== 'ASTM-E57') refuse('it is not an E57 file');
  checkHolds(blob.size, PAGE_BYTES);
  const [fileBytes, xmlStart, xmlBytes] = [16, 24, 32].map((at) => Number(viewOf(head).getBigUint64(at, true)));
  checkHolds(blob.size, fileBytes);
  checkCount(xmlBytes, MAX_JSON_BYTES, 'bytes of XML');
  const hasher = await createPageHasher();
  const pagesFrom = (start: number): PageReader =>
    Number.isSafeInteger(start) && start >= HEADER_BYTES
      ? new PageReader(blob, hasher, start)
      : refuse('it is damaged: a part of it has no place in the file');

  const root = parseTree(new TextDecoder().decode(await pagesFrom(xmlStart).take(xmlBytes)));
  const described = (childOf(root, 'data3D')?.children ?? []).filter((scan) => recordCountOf(scan) !== 0);
  const counts = described.map(recordCountOf);
  if (!counts.every((count) => Number.isInteger(count) && count > 0)) refuse("a scan's count of points is damaged");
  const total = counts.reduce((sum, count) => sum + count, 0);
  checkInflation(POSITION_BYTES * total, maxInflatedBytes(blob.size));

  const scans: Scan[] = [];
  let [done, kept] = [0, 0];
  for (const [index, scan] of described.entries()) {
    const step = stepOf(context, done / total, (done += counts[index]) / total);
    const pieces = await readScan(scan, pagesFrom, step);
    for (const { primitive } of pieces) kept += primitive.positions.length / 3;
    checkCount(kept, MAX_VERTICES, 'points or more');
    const name = childOf(scan, 'name')?.text.trim() || `Scan ${index + 1}`;
    scans.push({ pieces, name, modelFromScan: poseOf(scan) });
  }
  return cloudContents(scans);
};
