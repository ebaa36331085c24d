import type { GpuModel } from '../../engine/frame/gpu-model.ts';
import { deviationColor } from '../../geometry/compare/deviation-colors.ts';
import { summarise, type DeviationFigures, type DeviationLimits } from '../../geometry/compare/deviation.ts';
import { isMesh } from '../../geometry/compare/surface.ts';
import { IDENTITY } from '../../geometry/maths/mat4.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { DrawnObject } from '../../runtime/draw-list.ts';
import { splitJob } from '../../runtime/jobs.ts';
import type { NodeId, SceneNode } from '../../scene/document.ts';
import type { Workbench } from '../workbench.ts';
import { measureAgainst } from './measure-surface.ts';
import { nodeSurface, referenceSurface, twoNodes } from './node-surfaces.ts';
import { paintedModel } from './painted-model.ts';
import { deviationStore, shownDeviation, stillHolds, type ShownDeviation, type Survey } from './store.ts';

export interface DeviationOptions extends DeviationLimits {
  readonly signal?: AbortSignal;
}

/** How the colour map is drawn. Without shading, a cloud in a few flat colours would show no shape. */
export const paintedObject = (model: GpuModel): Omit<DrawnObject, 'node'> => ({
  model,
  worldFromModel: IDENTITY,
  points: { eyeDome: true },
});

function checkLimits({ tolerance, maxDistance }: DeviationLimits): DeviationLimits {
  for (const [name, value] of Object.entries({ tolerance, maxDistance }))
    if (value !== undefined && !(Number.isFinite(value) && value > 0))
      throw new RangeError(`${name} must be a number above zero.`);
  return { tolerance, maxDistance };
}

/** Puts the map in its object's place until another takes over. The reference would cover half of it, so it is left out. */
async function draw(workbench: Workbench, shown: ShownDeviation): Promise<void> {
  const [store, { node, reference }] = [deviationStore(workbench), shown.survey];
  const lease = workbench.runtime.override(async ({ residency }) => {
    const model = await residency.upload(shown.painted);
    return {
      apply: (objects) =>
        store.getState().shown === shown && objects.some((each) => each.node === node.id)
          ? objects.flatMap((each) => {
              if (each.node === reference.id) return [];
              return each.node === node.id ? { ...paintedObject(model), node: node.id } : each;
            })
          : objects,
      follows: { sources: [store] },
      release: () => model.release(),
    };
  });
  try {
    await lease.opened;
    if (!stillHolds(workbench.scene, shown.survey)) throw new Error('it or its reference was changed meanwhile.');
  } catch (error) {
    lease.end();
    throw error;
  }
  store.setState({ shown });
  const stop = store.subscribe(() => {
    stop();
    lease.end();
  });
}

async function show(workbench: Workbench, survey: Survey, limits: DeviationLimits): Promise<DeviationFigures> {
  const figures = summarise(survey.measured, survey.measured.size, limits);
  const colorOf = (distance: number): ReturnType<typeof deviationColor> => deviationColor(distance, figures);
  const painted = await paintedModel(survey.measured, { ...limits, scale: figures.scale, colorOf });
  await draw(workbench, { survey, limits, figures, painted });
  return structuredClone(figures);
}

async function surveyOf(
  workbench: Workbench,
  node: SceneNode,
  reference: SceneNode,
  context: JobContext,
): Promise<Survey> {
  const [reading, readingReference, measuring] = splitJob(context, [1, 1, 8]);
  const surface = await nodeSurface(workbench, node, reading);
  const fixed = await referenceSurface(workbench, reference, readingReference);
  const { gpu } = await workbench.runtime.engine();
  const measured = await measureAgainst(gpu, surface, fixed, measuring);
  return { node, reference, referenceIsMesh: isMesh(fixed), measured };
}

/** Measures how far an object lies from a reference, and shows that in its place. The document stays as it is. */
export async function deviation(
  workbench: Workbench,
  id: NodeId,
  referenceId: NodeId,
  { signal, ...given }: DeviationOptions = {},
): Promise<DeviationFigures> {
  const [[node, reference], limits] = [twoNodes(workbench, id, referenceId), checkLimits(given)];
  const work = async (context: JobContext): Promise<DeviationFigures> => {
    const survey = await surveyOf(workbench, node, reference, context);
    context.signal.throwIfAborted();
    return show(workbench, survey, limits);
  };
  return workbench.jobs.run(`Measuring ${node.name}`, work, { signal, subject: node.name });
}

/** Judges the deviation on show by other limits, without measuring again. */
export async function setDeviationLimits(workbench: Workbench, limits: DeviationLimits): Promise<DeviationFigures> {
  const { survey } = shownDeviation(workbench);
  const work = (): Promise<DeviationFigures> => show(workbench, survey, checkLimits(limits));
  return workbench.jobs.run(`Colouring ${survey.node.name}`, work, { subject: survey.node.name });
}
