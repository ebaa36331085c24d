/** A folder of photos with their poses: a COLMAP model, or a transforms.json. */
import type { Capture } from '../../geometry/capture.ts';
import { FileIndex } from '../file-index.ts';
import { naming, quote, refuse } from '../format-error.ts';
import { formatCount } from '../limits.ts';
import { baseName, extensionOf, folderOf, type SourceFile } from '../source.ts';
import { BINARY_READER } from './colmap-binary.ts';
import { TEXT_READER } from './colmap-text.ts';
import { findPhotos } from './find-photos.ts';
import { readPlyPoints } from './ply-points.ts';
import { PointList, type PosedPhoto } from './posed.ts';
import { captureName, isPhoto, TRANSFORMS_NAME } from './recognise.ts';
import { readTransforms } from './transforms.ts';

const HOW_TO_POSE =
  'Run COLMAP on the photos ("colmap automatic_reconstructor") and give the folder with its "sparse" model, or add a transforms.json';

interface Poses {
  readonly source: SourceFile;
  readonly photos: readonly PosedPhoto[];
  readonly points: PointList;
}

const inFile = <T>({ path, blob }: SourceFile, read: (blob: Blob) => Promise<T>): Promise<T> =>
  naming(baseName(path), () => read(blob));

/** A model's three files lie side by side. Of several models the shallowest counts, then the fullest. */
async function readColmap(files: readonly SourceFile[]): Promise<Poses | undefined> {
  const index = new FileIndex(files);
  const beside = (file: SourceFile, name: string): SourceFile | undefined =>
    index.find(file, { path: `${name}.${extensionOf(file.path)}` });
  const depthOf = ({ path }: SourceFile): number =>
    folderOf(path)
      .replace(/\/\d+$/, '')
      .split('/').length;
  const [images] = files
    .filter((file) => /^images\.(bin|txt)$/i.test(baseName(file.path)) && beside(file, 'cameras'))
    .sort((a, b) => depthOf(a) - depthOf(b) || b.blob.size - a.blob.size);
  if (!images) return undefined;
  const reader = extensionOf(images.path) === 'bin' ? BINARY_READER : TEXT_READER;
  const lenses = await inFile(beside(images, 'cameras')!, (blob) => reader.cameras(blob));
  const photos = await inFile(images, (blob) => reader.images(blob, lenses));
  const points = new PointList();
  const add = (position: number[], bytes: number[]): void =>
    points.add(
      position,
      bytes.map((byte) => byte / 255),
    );
  const [listed, ply] = [beside(images, 'points3D'), index.find(images, { path: 'points3D.ply' })];
  if (listed) await inFile(listed, (blob) => reader.points(blob, add));
  else if (ply) await inFile(ply, (blob) => readPlyPoints(blob, points));
  return { source: images, photos, points };
}

/** A set that is split into several files is fitted from its training part. */
async function readNerf(files: readonly SourceFile[]): Promise<Poses | undefined> {
  const rank = ({ path }: SourceFile): number =>
    ['transforms_train.json', 'transforms.json'].indexOf(baseName(path).toLowerCase());
  const [source] = files.filter(({ path }) => TRANSFORMS_NAME.test(baseName(path))).sort((a, b) => rank(b) - rank(a));
  if (!source) return undefined;
  const { photos, pointsPath = 'points3d.ply' } = await inFile(source, readTransforms);
  const [ply, points] = [new FileIndex(files).find(source, { path: pointsPath }), new PointList()];
  if (ply) await inFile(ply, (blob) => readPlyPoints(blob, points));
  return { source, photos, points };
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
    const poses = (await readColmap(files)) ?? (await readNerf(files));
    const { source, photos: posed, points } = poses ?? refuseWithoutPoses(files);
    const listing = baseName(source.path);
    if (posed.length === 0) refuse(`${listing} holds no camera poses. ${HOW_TO_POSE}`);
    const photos = findPhotos(posed, files).sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
    if (photos.length === 0) {
      refuse(
        `it has no photos: ${listing} names ${formatCount(posed.length)}, such as ${quote(posed[0].name)}. Put them, as JPEG, PNG or WebP, in an "images" folder and give the folder that holds both`,
      );
    }
    const missing = posed.length - photos.length;
    const warnings =
      missing > 0 ? [`Photos that ${listing} names are missing, and are left out: ${formatCount(missing)}.`] : [];
    return { name, photos, points: points.points, warnings };
  });
}
