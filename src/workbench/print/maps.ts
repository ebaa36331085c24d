/** Colours an object by its overhangs or by the thickness of its walls. */
import { inspectBodies } from '../../engine/health/inspect.ts';
import { mapOverhangs, mapWalls, overhangColor, wallColor } from '../../geometry/health/print-maps.ts';
import { sequence } from '../../geometry/maths/arrays.ts';
import { longestSide } from '../../geometry/maths/bounds.ts';
import * as mat4 from '../../geometry/maths/mat4.ts';
import * as quat from '../../geometry/maths/quat.ts';
import * as vec3 from '../../geometry/maths/vec3.ts';
import { usualThinWall } from '../../geometry/meshes/repair-request.ts';
import { hasTriangles, movedModel, type Model } from '../../geometry/models/model.ts';
import type { JobContext } from '../../geometry/work/control.ts';
import type { NodeId } from '../../scene/document.ts';
import { nodeById } from '../../scene/edits.ts';
import { paintedModel } from '../compare/painted-model.ts';
import { endDeviation } from '../compare/store.ts';
import { nodeMeshes } from '../node-model.ts';
import { onAnyDevice } from '../repair/any-device.ts';
import { bodiesOf } from '../repair/check-model.ts';
import { endComparison } from '../repair/store.ts';
import type { Workbench } from '../workbench.ts';
import { printScaleOf, type PrintOptions } from './scale.ts';
import {
  endPrintMap,
  PRINT_MAPS,
  printMapStore,
  USUAL_OVERHANG,
  type PrintMapFigures,
  type PrintMapKind,
  type ShownMap,
} from './store.ts';

export interface PrintMapOptions extends PrintOptions {
  /** Degrees from upright for overhangs, by default 45, and millimetres for walls, by default 1/200 of the longest side. */
  readonly limit?: number;
}

async function measure(
  workbench: Workbench,
  { node, kind }: ShownMap,
  options: PrintMapOptions,
  context: JobContext,
): Promise<{ figures: PrintMapFigures; painted: Model }> {
  const shown = await nodeMeshes(workbench, node, undefined, options);
  if (!hasTriangles(shown)) throw new Error('it has no triangles to measure.');
  // An uneven scale changes angles and walls, so it is applied first. An even one only changes the unit.
  const unit = Math.abs(node.scale[0]);
  const stretch = mat4.compose([0, 0, 0], quat.IDENTITY, vec3.scale(node.scale, 1 / unit));
  if (!mat4.determinant(stretch)) throw new Error('it is scaled to nothing.');
  const model = mat4.equals(stretch, mat4.IDENTITY) ? shown : movedModel(shown, stretch);
  const [bodies, millimetres] = [await bodiesOf(model, context.signal), unit * printScaleOf(workbench, node, options)];
  const { limit = kind === 'walls' ? usualThinWall(longestSide(bodies.bounds) * millimetres) : USUAL_OVERHANG } =
    options;
  const own = kind === 'walls' ? limit / millimetres : limit;
  const measureWalls = async (): ReturnType<typeof mapWalls> => {
    const { thin } = await onAnyDevice(workbench, context.signal, ({ gpu }) =>
      inspectBodies(gpu, bodies, { ...context, thickness: 2 * own }),
    );
    return mapWalls(bodies, thin, own, context.signal);
  };
  const { positions, values, area, areaAtRisk, worst } = await (kind === 'walls'
    ? measureWalls()
    : mapOverhangs(bodies, quat.rotate(quat.inverse(node.rotation), [0, 1, 0]), limit, context.signal));
  const painted = await paintedModel(
    { positions, indices: sequence(values.length), origin: bodies.origin, distances: values },
    kind === 'walls'
      ? { scale: 2 * own, colorOf: (value) => wallColor(value, own) }
      : { scale: 90, colorOf: (value) => overhangColor(value, own) },
  );
  const figures = {
    limit,
    area: areaAtRisk * millimetres ** 2,
    share: area && areaAtRisk / area,
    worst: worst && (kind === 'walls' ? worst * millimetres : worst),
  };
  return { figures, painted: movedModel(painted, mat4.invert(stretch)) };
}

/** Shows the map in place of any other. The document stays as it is. */
export async function showPrintMap(
  workbench: Workbench,
  id: NodeId,
  kind: PrintMapKind,
  options: PrintMapOptions = {},
): Promise<PrintMapFigures> {
  const [node, store, { limit = 1 }] = [nodeById(workbench.scene, id), printMapStore(workbench), options];
  if (!PRINT_MAPS.includes(kind)) throw new RangeError(`The map must be ${PRINT_MAPS.join(' or ')}.`);
  if (!(Number.isFinite(limit) && limit > 0 && (kind === 'walls' || limit < 90)))
    throw new RangeError(`The limit must be a number above 0${kind === 'walls' ? '' : ' and below 90'}.`);
  if (!node.visible) throw new Error(`${node.name}: it is hidden.`);
  for (const end of [endPrintMap, endComparison, endDeviation]) end(workbench);
  const shown = { node, kind, life: new AbortController() };
  const { signal } = shown.life;
  signal.addEventListener('abort', () => store.setState({ shown: undefined }));
  options.signal?.addEventListener('abort', () => shown.life.abort());
  store.setState({ shown });

  const show = async (context: JobContext): Promise<PrintMapFigures> => {
    const { figures, painted } = await measure(workbench, shown, options, context);
    context.signal.throwIfAborted();
    const lease = workbench.runtime.override(async ({ residency }) => {
      const model = await residency.uploadWhole(painted);
      return {
        apply: (objects) => objects.map((each) => (each.node === id ? { ...each, model, wireframe: false } : each)),
        release: () => model.release(),
      };
    });
    signal.addEventListener('abort', () => lease.end());
    await lease.opened;
    context.signal.throwIfAborted();
    store.setState({ shown: { ...shown, figures } });
    return { ...figures };
  };
  return workbench.jobs.run(`Measuring ${node.name}`, show, { signal, subject: node.name }).catch((error: unknown) => {
    shown.life.abort();
    throw error;
  });
}
