import { DEFAULT_FRAME_SETTINGS, FrameRenderer } from '../../engine/frame/frame-renderer.ts';
import { sampleSurface } from '../../geometry/compare/sample-surface.ts';
import { isMesh, type Surface } from '../../geometry/compare/surface.ts';
import type { Bounds } from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import { scaling } from '../../geometry/maths/units.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { framingBounds } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import { writeReport } from '../../ops/compare/report.ts';
import { runInWorker } from '../../ops/worker/pool.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { cameraFor, poseFraming } from '../../scene/view-camera.ts';
import type { Workbench } from '../workbench.ts';
import { paintedObject } from './deviation.ts';
import { shownDeviation, type ShownDeviation } from './store.ts';

export type DeviationFormat = 'csv' | 'html';

const STRAY_SHARE = 0.005;
const PICTURE = { width: 800, height: 720 };

/** It has the axes and the origin of the reference's file, which are those of the drawing or the map, and the scene's lengths. */
function csvOf(workbench: Workbench, { survey, limits }: ShownDeviation, context: JobContext): Promise<Blob> {
  const { positions, distances, origin, size } = survey.measured;
  const placing = worldFromModel(survey.reference);
  const matrix = [scaling(mat4.meanScale(placing)), mat4.invert(placing), mat4.translation(origin)].reduce(
    mat4.multiply,
  );
  const task = { positions, distances, matrix, size, ...limits, unit: workbench.scene.unit };
  return runInWorker('deviationCsv', task, context);
}

const dataUrlOf = (blob: Blob): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(reader.result as string));
    reader.addEventListener('error', () => reject(reader.error));
    reader.readAsDataURL(blob);
  });

/** Around a mesh, or around a cloud without its farthest strays. */
function bulkOf(surface: Surface): Bounds {
  const samples = sampleSurface(surface, 10_000);
  const axes = [0, 1, 2].map((axis) => samples.filter((_, at) => at % 3 === axis).sort());
  const strays = isMesh(surface) ? 0 : Math.floor(STRAY_SHARE * axes[0].length);
  const corner = (index: number): vec3.Vec3 =>
    vec3.add(
      surface.origin,
      vec3.at(
        axes.map((values) => values.at(index)!),
        0,
      ),
    );
  return { min: corner(strays), max: corner(-1 - strays) };
}

/** The whole map from the viewport's side, and from the opposite one. */
async function picturesOf(
  workbench: Workbench,
  { painted, survey }: ShownDeviation,
  { signal }: JobContext,
): Promise<string[]> {
  const { gpu, residency } = await workbench.runtime.engine();
  const [model, renderer] = [await residency.upload(painted), new FrameRenderer(gpu)];
  try {
    const [box, { width, height }] = [framingBounds(painted), PICTURE];
    const front = workbench.session.getState().camera;
    const behind = { ...front, position: vec3.between(front.position, front.target, 2) };
    const pictures: string[] = [];
    for (const pose of [front, behind]) {
      const camera = cameraFor(poseFraming(bulkOf(survey.measured), pose, width / height), width, height, [box]);
      const settings = { ...DEFAULT_FRAME_SETTINGS, background: [1, 1, 1] as const };
      await renderer.drawComplete({ objects: [paintedObject(model)], camera, settings }, signal);
      const png = await runInWorker('png', { ...PICTURE, pixels: await renderer.readPixels() }, { signal });
      pictures.push(await dataUrlOf(new Blob([png], { type: 'image/png' })));
    }
    return pictures;
  } finally {
    renderer.release();
    model.release();
  }
}

async function reportOf(workbench: Workbench, shown: ShownDeviation, context: JobContext): Promise<Blob> {
  const { survey, limits, figures } = shown;
  const html = writeReport({
    name: survey.node.name,
    referenceName: survey.reference.name,
    figures,
    maxDistance: limits.maxDistance,
    unit: workbench.scene.unit,
    isMesh: isMesh(survey.measured),
    referenceIsMesh: survey.referenceIsMesh,
    pictures: await picturesOf(workbench, shown, context),
    date: new Date(),
  });
  return new Blob([html], { type: 'text/html' });
}

/** The deviation on show, as a table of every distance or as a report of one page. */
export async function exportDeviation(workbench: Workbench, format: DeviationFormat): Promise<File> {
  if (format !== 'csv' && format !== 'html') throw new RangeError('The format must be csv or html.');
  const shown = shownDeviation(workbench);
  const { name } = shown.survey.node;
  const write = format === 'csv' ? csvOf : reportOf;
  const blob = await workbench.jobs.run(`Exporting the deviation of ${name}`, (job) => write(workbench, shown, job), {
    subject: name,
  });
  return new File([blob], `${name.replace(/\.\w{1,5}$/, '')}-deviation.${format}`, { type: blob.type });
}
