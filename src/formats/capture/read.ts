/** A folder of photos with their poses: a COLMAP model, or a transforms.json. */
import type { Capture, Photo } from '../../geometry/captures/capture.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { FileIndex } from '../file-index.ts';
import { messageOf, naming, quote, refuse } from '../format-error.ts';
import { formatCount } from '../limits.ts';
import { baseName, extensionOf } from '../source.ts';
import { BINARY_READER } from './colmap-binary.ts';
import { TEXT_READER } from './colmap-text.ts';
import { masksOf } from './masks.ts';
import { bestPair, type PoseSet } from './pairing.ts';
import { facesOf } from './panoramas.ts';
import { readPlyPoints } from './ply-points.ts';
import { PointList, type PosedPhoto } from './posed.ts';
import { captureName, isPhoto, TRANSFORMS_NAME } from './recognise.ts';
import { withoutSidePictures } from './side-pictures.ts';
import { readTransforms } from './transforms.ts';

const HOW_TO_POSE = 'Give the photos alone, and Tessera finds their poses';
const EXIF_AT_ONCE = 8;

interface Poses extends PoseSet {
  /** Only the points of the chosen poses are read. */
  readonly readPoints: (points: PointList) => Promise<void>;
}

const inFile = <T>({ path, blob }: SourceFile, read: (blob: Blob) => Promise<T>): Promise<T> =>
  naming(baseName(path), () => read(blob));

const beside = (index: FileIndex, file: SourceFile, name: string): SourceFile | undefined =>
  index.find(file, { path: `${name}.${extensionOf(file.path)}` });

/** The `images` file of each COLMAP model. A model's three files lie side by side. */
export const colmapListings = (index: FileIndex): SourceFile[] =>
  index.all.filter((file) => /^images\.(bin|txt)$/i.test(baseName(file.path)) && beside(index, file, 'cameras'));

async function readColmap(index: FileIndex, source: SourceFile): Promise<Poses> {
  const reader = extensionOf(source.path) === 'bin' ? BINARY_READER : TEXT_READER;
  const lenses = await inFile(beside(index, source, 'cameras')!, (blob) => reader.cameras(blob));
  const readPoints = async (points: PointList): Promise<void> => {
    const add = (position: number[], bytes: number[]): void =>
      points.add(
        position,
        bytes.map((byte) => byte / 255),
      );
    const [listed, ply] = [beside(index, source, 'points3D'), index.find(source, { path: 'points3D.ply' })];
    if (listed) await inFile(listed, (blob) => reader.points(blob, add));
    else if (ply) await inFile(ply, (blob) => readPlyPoints(blob, points));
  };
  return { source, posed: await inFile(source, (blob) => reader.images(blob, lenses)), readPoints };
}

/** A set that is split into several files is fitted from its training part. */
export function nerfListings({ all }: FileIndex): SourceFile[] {
  const rank = ({ path }: SourceFile): number =>
    ['transforms_train.json', 'transforms.json'].indexOf(baseName(path).toLowerCase());
  const listings = all.filter(({ path }) => TRANSFORMS_NAME.test(baseName(path)));
  const best = Math.max(...listings.map(rank));
  return listings.filter((file) => rank(file) === best);
}

async function readNerf(index: FileIndex, source: SourceFile): Promise<Poses> {
  const { photos: posed, pointsPath = 'points3d.ply' } = await inFile(source, readTransforms);
  const ply = index.find(source, { path: pointsPath });
  return { source, posed, readPoints: async (points) => ply && inFile(ply, (blob) => readPlyPoints(blob, points)) };
}

/** Every set of poses among the files, and why the others could not be read. */
async function readPoses(files: readonly SourceFile[]): Promise<{ sets: Poses[]; failures: Map<SourceFile, unknown> }> {
  const index = new FileIndex(files);
  const colmap = colmapListings(index);
  // As in COLMAP, a text model counts only where there is no binary one.
  const isSuperseded = (file: SourceFile): boolean =>
    extensionOf(file.path) === 'txt' && colmap.some((other) => other === index.find(file, { path: 'images.bin' }));
  const [sets, failures] = [[] as Poses[], new Map<SourceFile, unknown>()];
  for (const source of [...colmap.filter((file) => !isSuperseded(file)), ...nerfListings(index)]) {
    try {
      sets.push(await (colmap.includes(source) ? readColmap : readNerf)(index, source));
    } catch (error) {
      failures.set(source, error);
    }
  }
  return { sets, failures };
}

function withMasks(
  found: readonly (Photo & PosedPhoto)[],
  files: readonly SourceFile[],
  listing: SourceFile,
): { photos: Photo[]; missing: number } {
  const [index, fileOf] = [new FileIndex(files), new Map(files.map((file) => [file.blob, file]))];
  const byName = masksOf(
    found.map(({ blob }) => fileOf.get(blob)!),
    files,
  );
  let missing = 0;
  const photos = found.map(({ maskPath, ...photo }) => {
    const named = maskPath === undefined ? undefined : index.find(listing, { path: maskPath });
    const mask = (named?.blob === photo.blob ? undefined : named) ?? byName.get(fileOf.get(photo.blob)!);
    if (maskPath !== undefined && !mask) missing++;
    return mask ? { ...photo, mask: mask.blob } : photo;
  });
  return { photos, missing };
}

/** If the first few photos do not tell their exposure, the rest are not asked. */
async function withExposures(photos: readonly Photo[]): Promise<Photo[]> {
  const [{ readFacts }, exposed] = [await import('./exif.ts'), [] as Photo[]];
  for (let first = 0; first < photos.length; first += EXIF_AT_ONCE) {
    const some = photos.slice(first, first + EXIF_AT_ONCE);
    const facts = await Promise.all(some.map(readFacts));
    if (first === 0 && !facts.some(({ exposure }) => exposure)) return [...photos];
    exposed.push(...facts.map(({ exposure }, i) => (exposure ? { ...some[i], exposure } : some[i])));
  }
  return exposed;
}

function refuseWithoutPoses(files: readonly SourceFile[]): never {
  const has = (name: string): boolean =>
    files.some(({ path }) => new RegExp(`^${name}\\.(bin|txt)$`, 'i').test(baseName(path)));
  const lacking = ['cameras', 'images'].filter((name) => !has(name)).map((name) => `${name}.bin`);
  if (lacking.length === 1 || has('points3D')) {
    refuse(
      `its COLMAP model lacks ${lacking.join(' and ') || 'a matching pair of cameras and images files'}, so the photos have no poses. Copy the whole "sparse" folder`,
    );
  }
  return refuse(`it has no camera poses${files.some(isPhoto) ? '' : ' and no photos'}. ${HOW_TO_POSE}`);
}

/** Reads the poses and finds the photos, without decoding them. Throws a FormatError. */
export function readCapture(files: readonly SourceFile[], name: string = captureName(files)): Promise<Capture> {
  return naming(name, async () => {
    const { sets, failures } = await readPoses(files);
    const best = sets.length > 0 ? bestPair(sets, files) : undefined;
    // A COLMAP model that could not be read may be the only one that poses most of the photos.
    const shots = new Set(withoutSidePictures(files.filter(isPhoto)).map(({ path }) => baseName(path))).size;
    for (const [{ path }, error] of failures)
      if (!best?.photos.length || (extensionOf(path) !== 'json' && 2 * best.photos.length <= shots)) throw error;
    if (!best) refuseWithoutPoses(files);
    const { source, posed, readPoints } = best.poses;
    const listing = baseName(source.path);
    if (posed.length === 0) refuse(`${listing} holds no camera poses. ${HOW_TO_POSE}`);
    const photos = best.photos.toSorted((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
    if (photos.length === 0) {
      refuse(
        `it has no photos: ${listing} names ${formatCount(posed.length)}, such as ${quote(posed[0].name)}. Put them, as JPEG, PNG or WebP, in an "images" folder and give the folder that holds both`,
      );
    }
    const missing = posed.length - photos.length;
    const warnings =
      missing > 0 ? [`Photos that ${listing} names are missing, and are left out: ${formatCount(missing)}.`] : [];
    for (const [{ path }, error] of failures) warnings.push(`The poses in ${path} are not used (${messageOf(error)}).`);
    const points = new PointList();
    await readPoints(points);
    const masked = withMasks(photos, files, source);
    if (masked.missing > 0)
      warnings.push(
        `Masks that ${listing} names are missing, so their photos are used whole: ${formatCount(masked.missing)}.`,
      );
    return { name, photos: (await withExposures(masked.photos)).flatMap(facesOf), points: points.points, warnings };
  });
}
