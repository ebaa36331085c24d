/** The transforms.json of NeRF, Instant NGP and Nerfstudio. */
import { z } from 'zod';
import type { PhotoLens } from '../../geometry/captures/capture.ts';
import { fisheye624, isDistorting, type Distortion } from '../../geometry/cameras/distortion.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { checkShape, readJson } from '../bytes/json.ts';
import { quote, refuse } from '../format-error.ts';
import { checkCount } from '../limits.ts';
import { joinPaths } from '../source.ts';
import { panoramaLens } from './panoramas.ts';
import { MAX_PHOTOS, type PosedPhoto } from './posed.ts';

const SKEW_TOLERANCE = 0.03;
const MODELS = ['SIMPLE_PINHOLE', 'PINHOLE', 'SIMPLE_RADIAL', 'RADIAL', 'OPENCV', 'OPENCV_FISHEYE', 'FISHEYE624'];

const [positive, term] = [z.number().positive().optional(), z.number().optional()];
const angle = z.number().positive().lt(Math.PI).optional();
/** They stand at the top for all frames, or in a frame for itself. */
const intrinsics = z.object({
  camera_model: z.string().optional(),
  is_fisheye: z.boolean().optional(),
  w: positive,
  h: positive,
  fl_x: positive,
  fl_y: positive,
  camera_angle_x: angle,
  camera_angle_y: angle,
  cx: term,
  cy: term,
  k1: term,
  k2: term,
  k3: term,
  k4: term,
  p1: term,
  p2: term,
  /** k1 to k4, p1 and p2, and for FISHEYE624 k1 to k6, two tangential terms and four of a prism. */
  distortion_params: z.array(z.number()).max(12).optional(),
});
const frame = intrinsics.extend({
  file_path: z.string(),
  mask_path: z.string().nullish(),
  transform_matrix: z.array(z.array(z.number()).length(4)).min(3).max(4),
});
const file = intrinsics.extend({
  frames: z.array(frame),
  ply_file_path: z.string().optional(),
  train_filenames: z.array(z.string()).nullish(),
});

function distortionOf(given: z.infer<typeof frame>): Distortion {
  const { camera_model: model, distortion_params: listed } = given;
  const terms = listed ?? [given.k1, given.k2, given.k3, given.k4, given.p1, given.p2];
  const padded = Array.from({ length: 12 }, (_, i) => terms[i] ?? 0);
  if (model === 'FISHEYE624') return fisheye624(padded);
  const fisheye = given.is_fisheye || model === 'OPENCV_FISHEYE';
  return { fisheye, radial: padded.slice(0, 4), tangential: padded.slice(4, 6) };
}

function lensOf(given: z.infer<typeof frame>): PhotoLens {
  const { w, h, cx, cy, camera_model: model = 'OPENCV' } = given;
  if (model === 'EQUIRECTANGULAR') return panoramaLens(w);
  if (!MODELS.includes(model))
    refuse(`Tessera cannot fit the camera model ${quote(model)}; cut the photos into pinhole views`);
  const x = given.fl_x ?? given.camera_angle_x ?? refuse('it gives no focal length: add "fl_x" or "camera_angle_x"');
  const focal = given.fl_x
    ? ({ unit: 'px', x, y: given.fl_y } as const)
    : ({ unit: 'radians', x, y: given.camera_angle_y } as const);
  const distortion = distortionOf(given);
  return {
    focal,
    cx,
    cy,
    size: w && h ? { width: w, height: h } : undefined,
    distortion: isDistorting(distortion) ? distortion : undefined,
  };
}

/** The matrix is camera to world, by rows, for a camera that looks along -z with y up. Some writers scale it. */
function poseOf({ transform_matrix: rows, file_path: name }: z.infer<typeof frame>): mat4.Mat4 {
  const [x, y, back, position] = [0, 1, 2, 3].map((axis): vec3.Vec3 => [rows[0][axis], rows[1][axis], rows[2][axis]]);
  const [right, down, forward] = [x, vec3.scale(y, -1), vec3.scale(back, -1)].map(vec3.normalize);
  if (!(
    vec3.length(right) > 0.5 &&
    vec3.distance(vec3.cross(right, down), forward) <= SKEW_TOLERANCE &&
    vec3.length(forward) > 0.5
  )) {
    refuse(`the "transform_matrix" of ${quote(name)} is not a pose: it shears or mirrors`);
  }
  return mat4.fromColumns(right, down, forward, position);
}

export async function readTransforms(blob: Blob): Promise<{ photos: PosedPhoto[]; pointsPath?: string }> {
  const {
    frames,
    ply_file_path: pointsPath,
    train_filenames: training,
    ...shared
  } = checkShape(await readJson(blob), file, 'a list of posed photos');
  checkCount(frames.length, MAX_PHOTOS, 'photos');
  const taught = training && new Set(training.map((path) => joinPaths(path)));
  const photos = frames.map((own) => ({
    name: own.file_path,
    worldFromView: poseOf(own),
    lens: lensOf({ ...shared, ...own }),
    ...(own.mask_path && { maskPath: own.mask_path }),
    ...(taught && !taught.has(joinPaths(own.file_path)) && { isTest: true }),
  }));
  if (photos.length > 0 && photos.every(({ isTest }) => isTest))
    refuse('its "train_filenames" name none of its frames. Spell them as each "file_path" is spelt');
  return { photos, pointsPath };
}
