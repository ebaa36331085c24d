/** Editing the document. Each time includes the autosave that follows the edit. */
import { line, type PageLine, type Sequence } from '../line.ts';

const OBJECTS: readonly PageLine[] = [
  line(
    'nodes',
    () => tessera.nodes(),
    (nodes, { ids }) => nodes.length === ids.length,
  ),
  line(
    'select',
    ({ ids }) => tessera.select(ids),
    (_, { ids }) => tessera.selection().length === ids.length,
  ),
  line(
    'selection',
    () => tessera.selection(),
    (found, { id }) => found.includes(id),
  ),
  line(
    'rename',
    ({ id }) => tessera.rename(id, 'First'),
    (_, { node }) => node().name === 'First',
  ),
  line(
    'move',
    ({ ids }) => tessera.move(ids, { shift: [0, 5, 0] }),
    (_, { node }) => node().position[1] > 4.9,
  ),
  line(
    'dropToGround',
    ({ ids }) => tessera.dropToGround(ids),
    (_, { node }) => Math.abs(node().position[1] - 5) > 0.01,
  ),
  line(
    'standOn',
    ({ ids }) => tessera.standOn(ids, [0, 1000, 0]),
    (_, { node }) => node().position[1] > 900,
  ),
  line(
    'transform',
    ({ id }) => tessera.transform(id, { position: [1, 2, 3] }),
    (_, { node }) => node().position[2] === 3,
  ),
  line(
    'setUpAxis',
    ({ id }) => tessera.setUpAxis(id, '+x'),
    (_, { node }) => Math.abs(node().rotation[2]) > 0.1,
  ),
  line(
    'setUnit',
    () => tessera.setUnit('cm'),
    async () => (await tessera.document()).unit === 'cm',
  ),
  line(
    'setFileUnit',
    ({ id }) => tessera.setFileUnit(id, 'ft'),
    (_, { node }) => Math.abs(node().scale[0] - 30.48) < 0.01,
  ),
  line(
    'history',
    () => tessera.history(),
    ({ steps }) => steps.length > 6,
  ),
  line(
    'goToStep',
    () => tessera.goToStep(1),
    (_, { looksAlike }) => looksAlike(50),
  ),
  line(
    'duplicate',
    ({ ids }) => tessera.duplicate(ids),
    (_, { count, elements }) => count() === 2 * elements,
  ),
  line(
    'fitToScene',
    ({ id }) => tessera.fitToScene(id),
    (_, { node }) => node().position[0] !== 0,
  ),
  line(
    'isolate',
    ({ id }) => tessera.isolate([id]),
    (_, { count, id }) => count() === count([id]),
  ),
  line(
    'delete',
    ({ ids }) => tessera.delete(ids),
    (_, { count }) => count() === 0,
    { before: ({ reset }) => reset() },
  ),
  line(
    'undo',
    () => tessera.undo(),
    (_, { count, elements }) => count() === elements,
  ),
  line(
    'redo',
    () => tessera.redo(),
    (_, { count }) => count() === 0,
  ),
  line(
    'group',
    ({ ids }) => tessera.group(ids),
    (group, { node }) => node().group === group,
    { before: ({ reset }) => reset() },
  ),
  line(
    'reparent',
    ({ id }) => tessera.reparent([id]),
    (_, { node }) => node().group === undefined,
  ),
  line(
    'ungroup',
    ({ resultOf }) => tessera.ungroup([resultOf('group')]),
    () => tessera.nodes().every(({ group }) => group === undefined),
    { before: () => tessera.undo() },
  ),
  line(
    'setMaterial',
    ({ ids }) => tessera.setMaterial(ids, { metallic: 1 }),
    (_, { node }) => node().material?.metallic === 1,
  ),
  line(
    'setRays',
    ({ ids }) => tessera.setRays(ids, { shadow: false }),
    (_, { node }) => node().rays?.shadow === false,
  ),
  // These inputs have only their default materials.
  line(
    'setVariant',
    ({ id }) => tessera.setVariant(id, undefined),
    (_, { node }) => node().variant === undefined,
  ),
  line(
    'setWireframe',
    ({ id }) => tessera.setWireframe(id, true),
    (_, { node }) => node().wireframe,
  ),
  line(
    'setVisible',
    ({ id }) => tessera.setVisible(id, false),
    (_, { count, elements }) => count() < elements,
  ),
  line(
    'setLocked',
    ({ ids }) => tessera.setLocked(ids, true),
    (_, { node }) => node().locked,
  ),
  // The steps are not part of the document, so all that can be seen is that they stay out of it.
  line(
    'setSnapping',
    () => tessera.setSnapping({ on: true }),
    () => /lock/i.test(tessera.history().steps.at(-1)!),
  ),
];

const ANNOTATIONS: readonly PageLine[] = [
  line(
    'addLight',
    () => tessera.addLight('sun'),
    async (id) => (await tessera.document()).lights[0].id === id,
  ),
  line(
    'setLight',
    ({ resultOf }) => tessera.setLight(resultOf('addLight'), { intensity: 7 }),
    async () => (await tessera.document()).lights[0].intensity === 7,
  ),
  line(
    'addSection',
    () => tessera.addSection(),
    async (_, { coversAlike }) => !(await coversAlike(0.99)),
  ),
  line(
    'setSection',
    ({ resultOf }) => tessera.setSection(resultOf('addSection'), { enabled: false }),
    (_, { coversAlike }) => coversAlike(0.99),
  ),
  line(
    'addNote',
    ({ id, middle }) => tessera.addNote({ node: id, point: middle }, 'Here'),
    async (id) => (await tessera.document()).notes[0].id === id,
  ),
  line(
    'setNote',
    ({ resultOf }) => tessera.setNote(resultOf('addNote'), 'There'),
    async () => (await tessera.document()).notes[0].text === 'There',
  ),
  line(
    'addMeasurement',
    ({ id }) => tessera.addMeasurement([0, 2].map((x) => ({ node: id, point: [x, 0, 0] }))),
    async (id) => (await tessera.document()).measurements[0].id === id,
  ),
  line(
    'measurement',
    ({ resultOf }) => tessera.measurement(resultOf('addMeasurement')),
    (found) => 'distance' in found && Math.abs(found.distance - 2) < 1e-4,
  ),
  line(
    'calibrate',
    ({ resultOf }) => tessera.calibrate(resultOf('addMeasurement'), 6),
    (_, { node }) => Math.abs(node().scale[0] - 3) < 1e-4,
  ),
  line(
    'saveView',
    () => tessera.saveView(),
    async (id) => (await tessera.document()).savedViews[0].id === id,
  ),
  line(
    'moveView',
    ({ resultOf }) => tessera.moveView(resultOf('saveView'), 1),
    async (_, { resultOf }) => (await tessera.document()).savedViews[1].id === resultOf('saveView'),
    { before: () => tessera.saveView() },
  ),
  line(
    'goToView',
    ({ resultOf }) => tessera.goToView(resultOf('saveView')),
    () => tessera.camera().position[0] !== 99,
    { before: () => tessera.setCamera({ position: [99, 0, 0] }) },
  ),
];

export const EDITING_JOBS: readonly Sequence<PageLine>[] = [
  { topic: 'objects', inputs: ['man', 'sponza', '2000-files'], lines: OBJECTS },
  { topic: 'annotations', inputs: ['man', 'sponza', 'garden'], lines: ANNOTATIONS },
];
