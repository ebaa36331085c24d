/** Editing the parts of an assembly. In each of these inputs, part 1 holds triangles. */
import { line, type PageLine, type Sequence } from '../line.ts';

const PARTS: readonly PageLine[] = [
  line(
    'parts',
    ({ id }) => tessera.parts(id),
    (parts) => parts[1].triangles > 0,
  ),
  line(
    'selectParts',
    ({ id }) => tessera.selectParts(id, [1]),
    (_, { id }) => tessera.selectedParts()?.node === id,
  ),
  line(
    'selectedParts',
    () => tessera.selectedParts(),
    (selected) => selected?.parts[0] === 1,
  ),
  line(
    'frameParts',
    ({ id }) => tessera.frameParts(id, [1]),
    () => tessera.camera().target[0] !== 999,
    { before: () => tessera.setCamera({ target: [999, 0, 0] }) },
  ),
  line(
    'setPartsVisible',
    ({ id }) => tessera.setPartsVisible(id, [1], false),
    (_, { id }) => !tessera.parts(id)[1].visible,
  ),
  line(
    'isolateParts',
    ({ id }) => tessera.isolateParts(id, [1]),
    (_, { id }) => tessera.parts(id)[1].visible,
  ),
  line(
    'resetParts',
    ({ id }) => tessera.resetParts(id),
    (_, { id }) => tessera.parts(id).every(({ visible }) => visible),
  ),
  line(
    'moveParts',
    ({ id }) => tessera.moveParts(id, [1], { shift: [0, 1e4, 0] }),
    (_, { id }) => tessera.parts(id)[1].bounds.max[1] > 5e3,
  ),
  line(
    'setPartMaterial',
    ({ id }) => tessera.setPartMaterial(id, [1], { metallic: 1 }),
    (_, { id }) => tessera.parts(id)[1].material?.metallic === 1,
  ),
  line(
    'colorParts',
    ({ id }) => tessera.colorParts(id),
    (_, { id }) => !!tessera.parts(id).findLast(({ triangles }) => triangles > 0)?.material?.baseColor,
  ),
  line(
    'setExplode',
    ({ id }) => tessera.setExplode(id, 1),
    (_, { node }) => node().explode === 1,
  ),
  line(
    'deleteParts',
    ({ id }) => tessera.deleteParts(id, [1]),
    (_, { id }) => tessera.parts(id)[1].deleted,
  ),
];

const PIECES: readonly PageLine[] = [
  line(
    'measure',
    ({ id }) => tessera.measure(id),
    ({ triangles, area }, { elements }) => triangles === elements && area > 0,
  ),
  line(
    'splitParts',
    ({ id }) => tessera.splitParts(id),
    ({ parts }, { count, elements }) => parts.length > 1 && count() === elements,
  ),
  line(
    'joinParts',
    ({ resultOf }) => tessera.joinParts(resultOf<{ node: string }>('splitParts').node),
    ({ parts }, { count, elements }) => parts.length === 1 && count() === elements,
  ),
];

const TOLERANCE = line(
  'setTolerance',
  ({ id, large }) => tessera.setTolerance(id, large ? 0.01 : 0.5),
  (_, { count, elements, coversAlike }) => count() !== elements && coversAlike(0.95),
);

export const PART_JOBS: readonly Sequence<PageLine>[] = [
  { topic: 'pieces', inputs: ['bathtub', 'sponza'], lines: PIECES },
  { topic: 'cad', inputs: ['as1', 'as1-finely'], lines: [TOLERANCE] },
  { topic: 'parts', inputs: ['as1', '50000-parts'], lines: PARTS },
];
