import { describe, expect, test } from 'vitest';
import type { Camera } from '../../geometry/cameras/camera.ts';
import { correctedCamera, NO_POSE_CHANGE, PLAIN_LOOK, type Look } from '../../geometry/captures/corrections.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { seededRandom } from '../../geometry/maths/random.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { randomSplats } from '../../geometry/splats/random-splats.ts';
import type { SplatBlock } from '../../geometry/splats/splats.ts';
import { CAMERA } from '../frame/test-frames.ts';
import { DEVICE_KINDS, testBuffer, testGpu } from '../gpu/test-gpu.ts';
import { drawOnCpu } from '../splats/cpu-twin.ts';
import { wholeRegion } from '../splats/tiles.ts';
import { pictureBytes, prepareDifferentiable, projectionBindings } from './differentiable.ts';
import { SplatParameters } from './parameters.ts';
import { FIT_RECIPE } from './recipe.ts';
import { prepareSurface } from './surface.ts';
import { relativeError, slopesOnCpu } from './test-gradients.ts';
import { Trainer, type ViewGradients } from './trainer.ts';

const [width, height] = [27, 21];
const camera: Camera = { ...CAMERA, width, height, fx: 50, fy: 45, cx: 15, cy: 9 };

/** The splats' own colours, and the transmittance, at each pixel. */
function blended(block: SplatBlock, from: Camera, shade?: (z: number) => vec3.Vec3) {
  const scene = { objects: [{ block, worldFromModel: mat4.IDENTITY }], camera: from, shade };
  const onWhite = drawOnCpu({ ...scene, backdrop: () => ({ color: [1, 1, 1], z: Infinity }) }).colors;
  const { colors } = drawOnCpu(scene);
  return Array.from({ length: width * height }, (_, i) => ({
    color: vec3.at(colors, i),
    transmittance: onWhite[3 * i] - colors[3 * i],
  }));
}

const slopes = (loss: (values: number[]) => number, at: readonly number[]): number[] =>
  at.map((_, i) => (loss(at.with(i, at[i] + 1e-8)) - loss(at.with(i, at[i] - 1e-8))) / 2e-8);

describe.each(DEVICE_KINDS)('at $kind', async (options) => {
  const gpu = await testGpu(options);

  test('the gradients by a view’s look and pose agree with finite differences, masked, reduced and in parts', async () => {
    const random = seededRandom(3);
    const block = randomSplats({ count: 140, seed: 3, shDegree: 1, scales: [0.05, 0.3] });
    const [look, background] = [PLAIN_LOOK.map((value) => value + 0.3 * random() - 0.15), [0.2, 0.5, 0.9] as const];
    const isMasked = (pixel: number): boolean => pixel % width > 18 && pixel < width * 8;
    const wanted = Array.from({ length: width * height }, (_, i) =>
      isMasked(i)
        ? [255, 255, 255, 0]
        : [20, 20, 20, 255].map((least, c) => least + (c < 3 ? (200 * random()) | 0 : 0)),
    );
    // Twice the camera's size, with each pixel's value spread unevenly over its four.
    const texels = new Uint8Array(16 * width * height).map((_, i) => {
      const [x, y] = [(i >> 2) % (2 * width), Math.floor(i / 8 / width)];
      const pixel = (y >> 1) * width + (x >> 1);
      return wanted[pixel][i % 4] + (i % 4 < 3 && !isMasked(pixel) ? 9 * (-1) ** (x + y) : 0);
    });
    const size = { width: 2 * width, height: 2 * height };
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const photo = gpu.memory.createTexture({ label: 'photo', owner: 'test', ...size, format: 'rgba8unorm', usage });
    gpu.device.queue.writeTexture({ texture: photo.raw }, texels, { bytesPerRow: 8 * width }, size);

    const loss = (rows: Look, pose: readonly number[]): number =>
      blended(block, correctedCamera(camera, { pose })).reduce((sum, { color, transmittance }, i) => {
        const [x, y] = [2 * (i % width) + 1 - width, 2 * Math.floor(i / width) + 1 - height].map(
          (offset) => offset / Math.hypot(width, height),
        );
        const square = x * x + y * y;
        const vignette = Math.exp(rows[12] * square + rows[13] * square ** 2 + rows[14] * x + rows[15] * y);
        for (let c = 0; c < 3 && !isMasked(i); c++) {
          const mixed = vec3.dot(color, vec3.at(rows.slice(4 * c), 0)) + rows[4 * c + 3] * (1 - transmittance);
          const error = vignette * mixed + transmittance * background[c] - wanted[i][c] / 255;
          sum += (4 * Math.abs(error)) / 3;
        }
        return sum;
      }, 0);

    const parameters = new SplatParameters(gpu, { capacity: 140, shDegree: 1, slotsPerPage: 128 });
    parameters.append(block);
    const recipe = { ...FIT_RECIPE, ssimShare: 0, shShare: 0 };
    const training = { recipe, steps: 1, distance: 4, passSteps: 1, refinesPoses: true, partPixels: 300 };
    const trainer = await Trainer.create(gpu, parameters, training);
    let found!: ViewGradients;
    const view = { camera, photo, reduction: 2, background, look, onlyAligns: true };
    await gpu.submit('step', (recorder) => trainer.record(recorder, [{ ...view, learn: (each) => (found = each) }]));

    const byLook = slopes((rows) => loss(rows, NO_POSE_CHANGE), look);
    const byPose = slopes((pose) => loss(look, pose), NO_POSE_CHANGE);
    expect(relativeError(found.look.slice(0, 12), byLook.slice(0, 12))).toBeLessThan(0.005);
    expect(relativeError(found.look.slice(12), byLook.slice(12))).toBeLessThan(0.005);
    expect(relativeError(found.pose.slice(0, 3), byPose.slice(0, 3))).toBeLessThan(0.01);
    expect(relativeError(found.pose.slice(3, 6), byPose.slice(3, 6))).toBeLessThan(0.01);
    expect(relativeError(found.pose.slice(6), byPose.slice(6))).toBeLessThan(0.01);
    // Aligning teaches the splats nothing.
    for await (const { dc } of (await parameters.read()).blocks) expect(block.dc.join()).toContain(dc.join());
  });

  test('the gradient of depth and normal consistency agrees with finite differences', async () => {
    const viewFromWorld = mat4.invert(camera.worldFromView);
    function loss(block: SplatBlock): number {
      const planes = new Map<number, vec3.Vec3>();
      for (let i = 0; i < block.count; i++) {
        const q = Array.from(block.rotations.subarray(4 * i, 4 * i + 4));
        const [w, x, y, z] = q.map((value) => value / Math.hypot(...q));
        const turned = mat4.multiply(viewFromWorld, mat4.compose([0, 0, 0], [x, y, z, w], [1, 1, 1]));
        const center = mat4.transformPoint(viewFromWorld, vec3.at(block.positions, i));
        const inverses = vec3.at(block.logScales, i).map((value) => Math.exp(-2 * value));
        const normal = inverses
          .map((inverse, axis) => {
            const share = inverse / (inverses[0] + inverses[1] + inverses[2]) + 0.005;
            return vec3.scale(mat4.column(turned, axis), share * vec3.dot(mat4.column(turned, axis), center));
          })
          .reduce(vec3.add);
        planes.set(center[2], vec3.scale(normal, 1 / vec3.dot(normal, center)));
      }
      const pixels = blended(block, camera, (z) => planes.get(z)!);
      const rayAt = (x: number, y: number): vec3.Vec3 => [(x + 0.5 - 15) / 50, (y + 0.5 - 9) / 45, 1];
      const nearness = (x: number, y: number): number => {
        const { color, transmittance } = pixels[y * width + x];
        return transmittance < 0.5 ? vec3.dot(color, rayAt(x, y)) / (1 - transmittance) : 0;
      };
      let sum = 0;
      for (let y = 1; y < height - 1; y++) {
        for (let x = 1; x < width - 1; x++) {
          const [left, right, up, down] = [
            nearness(x - 1, y),
            nearness(x + 1, y),
            nearness(x, y - 1),
            nearness(x, y + 1),
          ];
          if (Math.min(left, right, up, down, nearness(x, y)) <= 0) continue;
          const tilt: vec3.Vec3 = [(50 * (right - left)) / 2, (45 * (down - up)) / 2, 0];
          const ofDepths = vec3.normalize([tilt[0], tilt[1], nearness(x, y) - vec3.dot(tilt, rayAt(x, y))]);
          sum += 1 - vec3.dot(ofDepths, vec3.normalize(pixels[y * width + x].color));
        }
      }
      return sum;
    }

    const cloud = randomSplats({ count: 6, seed: 5, scales: [0.15, 0.9] });
    const block = { ...cloud, opacities: cloud.opacities.map((value) => 0.6 + 0.35 * value) };
    const parameters = new SplatParameters(gpu, { capacity: block.count, shDegree: 0 });
    parameters.append(block);
    const [stages, teach, backward] = await Promise.all([
      prepareDifferentiable(gpu),
      prepareSurface(gpu),
      gpu.kernels.compute({ name: 'fit/project_backward', conditions: { PLANES: true } }),
    ]);
    const [screenGradients, planeGradients] = [0, 1].map(() => stages.createScreenGradients(parameters));
    const [scene, region] = [{ parameters, camera, background: [1, 1, 1] as const }, wholeRegion(camera)];
    const gradients = parameters.createLike('gradients');
    gpu.submit('surface', (recorder) => {
      const zeros = (bytes: number) => testBuffer(gpu, new Uint8Array(bytes));
      const room = {
        entryCapacity: 1024,
        demands: zeros(stages.demandBytes),
        checkpoints: stages.createCheckpoints(1024),
      };
      const drawn = stages.forward(recorder, scene, { ...room, region, regionIndex: 0 });
      stages.blendBackward(recorder, drawn, zeros(pictureBytes(region)), screenGradients);
      teach(recorder, { scene, drawn, weight: 1, planeGradients });
      const bindings = {
        ...projectionBindings(scene),
        ...parameters.pages[0].bindings,
        screenGradients,
        planeGradients,
      };
      recorder.dispatch(backward, { ...bindings, gradients: gradients.buffers[0] }, 1);
    });
    const [found] = await parameters.readGradients(gradients);
    expect(loss(block)).toBeGreaterThan(5);
    for (const field of ['positions', 'logScales', 'rotations', 'opacities'] as const)
      expect(relativeError(found[field], slopesOnCpu(loss, block, field)), field).toBeLessThan(0.01);
  });
});
