/** Generated assemblies through the workbench: opening one, drawing it, and picking, hiding and moving its parts. */
import { FrameRenderer } from '../engine/frame/frame-renderer.ts';
import * as mat4 from '../geometry/maths/mat4.ts';
import * as vec3 from '../geometry/maths/vec3.ts';
import type { PartId } from '../geometry/models/parts.ts';
import { drawListOf } from '../runtime/draw-list.ts';
import type { Engine } from '../runtime/engine.ts';
import { Changes } from '../runtime/watch.ts';
import { IDENTITY_TRANSFORM } from '../scene/document.ts';
import { updateNode, type NodePatch } from '../scene/edits.ts';
import type { Workbench } from '../workbench/workbench.ts';
import { measureOpening } from './files.ts';
import { generatedAssembly, PART_RADIUS, type AssemblyShape } from './generated-assembly.ts';
import { passesPerRun, timeFrames, timingOfSamples } from './timing.ts';
import type { Measurement, Workload } from './workload.ts';

const TRIANGLES_PER_PART = 96;
/** Rays through the middle of the picture cross the whole cube, and no axis of it lies along them. */
const EYE_FROM_MIDDLE: vec3.Vec3 = [1.1, 0.7, 1.3];

const fileOf = (shape: AssemblyShape): { path: string; blob: Blob } => ({
  path: 'assembly.glb',
  blob: generatedAssembly(shape),
});

async function measureOpen(workbench: Workbench, shape: AssemblyShape, software: boolean): Promise<Measurement> {
  const file = fileOf(shape);
  return measureOpening(workbench, [file], software ? { width: 64, height: 64 } : {}, (pixels) => {
    const { triangles } = workbench.session.getState().assets[workbench.scene.nodes[0].asset];
    if (triangles !== TRIANGLES_PER_PART * shape.partCount) throw new Error(`${triangles} triangles opened`);
    if (!pixels.some((value, at) => at % 4 < 3 && value > 0)) throw new Error('the picture is empty');
    return `all ${triangles} triangles of ${Math.round(file.blob.size / 1e6)} MB`;
  });
}

type Measure = (workbench: Workbench, engine: Engine) => Promise<Measurement>;

/** Opens the assembly in the viewport, or on a screen of 1920 x 1080 pixels if the page has none. */
async function onScreen(workbench: Workbench, shape: AssemblyShape, measure: Measure): Promise<Measurement> {
  const { runtime, session } = workbench;
  const engine = await runtime.engine();
  const detach = runtime.screen.isAttached ? undefined : runtime.screen.attach({ present() {} });
  const widthPx = engine.gpu.adapter.software ? 160 : 1920;
  if (detach) runtime.screen.resize(widthPx, (widthPx * 9) / 16);
  engine.gpu.memory.resetPeak();
  try {
    await window.tessera.open([fileOf(shape)], { keepCoordinates: true });
    const side = Math.cbrt(shape.partCount);
    const target = vec3.scale([1, 1, 1], Math.round(side / 2));
    const position = vec3.add(target, vec3.scale(EYE_FROM_MIDDLE, side));
    session.setState(({ camera }) => ({ camera: { ...camera, position, target } }));
    await window.tessera.idle();
    return { ...(await measure(workbench, engine)), peakBytes: engine.gpu.memory.report().peak };
  } finally {
    detach?.();
    workbench.history.reset();
    await window.tessera.idle();
  }
}

/** The part in the middle of the picture. It throws unless the picked point lies on that part. */
async function pickMiddle({ runtime, picker }: Engine): Promise<PartId> {
  const { width, height } = runtime.screen.sizePx;
  const hit = await picker.pick(width / 2, height / 2);
  const part = hit && runtime.models.loaded(runtime.scene.nodes[0].asset)!.parts[hit.part];
  if (!part || vec3.distance(hit.point, mat4.column(part.modelFromPart, 3)) > 1.01 * PART_RADIUS)
    throw new Error('a pick did not name the part that it met');
  return hit.part;
}

/** From a change to the end of the frame that shows it, without the wait for the display to ask for that frame. */
async function timeUntilShown(engine: Engine, change: () => void): Promise<Record<string, number>> {
  const asked = new Promise<number>((resolve) => requestAnimationFrame(() => resolve(performance.now())));
  const start = performance.now();
  change();
  await engine.runtime.settled();
  const changed = performance.now();
  await engine.frames.caughtUp();
  const recorded = performance.now();
  await engine.gpu.finished();
  const finished = performance.now();
  return { change: changed - start, record: recorded - Math.max(changed, await asked), GPU: finished - recorded };
}

/** Each sample is the sum of its steps, whose means become the passes. */
async function timeSteps(
  engine: Engine,
  sample: () => Promise<Record<string, number>>,
): Promise<ReturnType<typeof timingOfSamples>> {
  const samples: Record<string, number>[] = [];
  while (samples.length < (engine.gpu.adapter.software ? 1 : 10)) samples.push(await sample());
  const passes = samples.flatMap((steps) => Object.entries(steps).map(([name, ms]) => ({ name, ms })));
  const totals = samples.map((steps) => Object.values(steps).reduce((sum, ms) => sum + ms));
  return { ...timingOfSamples(totals), passes: passesPerRun(passes, samples.length) };
}

const measureFrame: Measure = async (_, engine) => {
  const part = await pickMiddle(engine);
  const renderer = new FrameRenderer(engine.gpu);
  const { camera } = engine.frames.last!;
  const request = { ...drawListOf(engine), camera };
  try {
    await renderer.drawComplete(request);
    const timing = await timeFrames(engine.gpu, renderer, request);
    const middle = 4 * (Math.floor(camera.height / 2) * camera.width + Math.floor(camera.width / 2));
    if (!(await renderer.readPixels()).subarray(middle, middle + 3).some(Boolean)) throw new Error('nothing is drawn');
    return { ...timing, check: `part ${part} is drawn where a pick finds it` };
  } finally {
    renderer.release();
  }
};

const measurePick: Measure = async (_, engine) => {
  const changes = new Changes();
  let highlighted: readonly PartId[] = [];
  const remove = engine.overrides.add({
    apply: (objects) => objects.map((object) => ({ ...object, highlighted })),
    follows: { sources: [changes] },
  });
  try {
    const timing = await timeSteps(engine, async () => {
      await window.tessera.idle();
      const start = performance.now();
      highlighted = [await pickMiddle(engine)];
      return { pick: performance.now() - start, ...(await timeUntilShown(engine, changes.announce)) };
    });
    return { ...timing, check: 'each picked point lies on the part that the pick names' };
  } finally {
    remove();
  }
};

const measureHide: Measure = async (workbench, engine) => {
  const timing = await timeSteps(engine, async () => {
    const part = await pickMiddle(engine);
    await window.tessera.idle();
    const [{ id, parts }] = workbench.scene.nodes;
    const change = updateNode(id, { parts: { ...parts, [part]: { hidden: true } } });
    const steps = await timeUntilShown(engine, () => workbench.history.edit('Hide a part', change));
    if ((await pickMiddle(engine)) === part) throw new Error('a hidden part was picked');
    return steps;
  });
  return { ...timing, check: 'each next pick finds a part behind the hidden one' };
};

/** The steps of a drag, each as soon as the last is shown. `patchAt` gives the node's edits at a step from 1 on. */
async function timeDrag(
  workbench: Workbench,
  engine: Engine,
  patchAt: (step: number) => NodePatch,
): Promise<ReturnType<typeof timingOfSamples>> {
  const [{ id }] = workbench.scene.nodes;
  let step = 0;
  return timeSteps(engine, () =>
    timeUntilShown(engine, () => workbench.history.edit('Drag', updateNode(id, patchAt(++step)))),
  );
}

const measureMove: Measure = async (workbench, engine) => {
  const part = await pickMiddle(engine);
  const timing = await timeDrag(workbench, engine, (step) => ({
    parts: { [part]: { move: { ...IDENTITY_TRANSFORM, position: [0, 100 + step, 0] } } },
  }));
  if ((await pickMiddle(engine)) === part) throw new Error('a part was picked where it had been');
  return { ...timing, check: 'a pick finds a part behind the moved one' };
};

const measureExplode: Measure = async (workbench, engine) => {
  const cornerX = (): number =>
    engine.frames.objects[0].model.meshes.placed.find(({ placement }) => placement === 0)!.modelFromPrimitive[12];
  const before = cornerX();
  const timing = await timeDrag(workbench, engine, (step) => ({ explode: step / 100 }));
  if (!(cornerX() < before)) throw new Error('the parts did not move apart');
  return { ...timing, check: 'the part in the corner is drawn farther out' };
};

/** Its time is that of building the BVH anew, which needs the most memory. */
const measureMemory: Measure = async (_, engine) => {
  const start = performance.now();
  await engine.inTurn(() => engine.picker.rebuild());
  await pickMiddle(engine);
  const ms = performance.now() - start;
  const megabytes = (owner: string): string =>
    ((engine.memory.owners.find((each) => each.owner === owner)?.bytes ?? 0) / 1e6).toFixed(1);
  return { ...timingOfSamples([ms]), check: `${megabytes('meshes')} MB of meshes and ${megabytes('bvh')} MB of BVH` };
};

const ON_SCREEN = {
  frame: measureFrame,
  pick: measurePick,
  hide: measureHide,
  move: measureMove,
  explode: measureExplode,
  memory: measureMemory,
};

export const assemblyWorkloads = (workbench: Workbench): Workload[] =>
  ['distinct', 'instanced'].flatMap((kind) =>
    [5000, 50_000].flatMap((partCount): Workload[] => {
      const shape = { partCount, meshCount: kind === 'distinct' ? partCount : 20, materialCount: 300 };
      const prefix = `parts/${kind}/${partCount}`;
      return [
        { name: `${prefix}/open`, long: true, run: (gpu) => measureOpen(workbench, shape, gpu.adapter.software) },
        ...Object.entries(ON_SCREEN).map(([name, measure]) => ({
          name: `${prefix}/${name}`,
          run: () => onScreen(workbench, shape, measure),
        })),
      ];
    }),
  );
