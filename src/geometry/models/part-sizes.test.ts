import { expect, test } from 'vitest';
import { arrange, arrangedModel, type ModelEdits } from './arrange.ts';
import { framingBounds } from './model.ts';
import { arrangedBounds, arrangedBoxes, boxAt } from './part-sizes.ts';
import { NO_PART } from './parts.ts';
import { assemblyOf } from './test-assembly.ts';

test('the boxes of arranged parts are those of the edited model, and a hidden part keeps its own', () => {
  const model = assemblyOf([
    ['arm', NO_PART],
    ['near', 0, 4],
    ['far', 0, 40],
    ['foot', NO_PART, -8],
  ]);
  const move = { position: [0, 3, 0], rotation: [0, 0, 1, 0], scale: [2, 1, 1] } as const;
  const edits: ModelEdits = { explode: 0.5, parts: { 0: { move }, 2: { hidden: true } } };
  const arrangement = arrange(model, edits);
  expect(arrangedBounds(model, arrangement)).toEqual(framingBounds(arrangedModel(model, edits)));
  const boxes = arrangedBoxes(model, arrangement);
  for (const id of model.parts.keys()) {
    const shown = id === 2 ? { ...edits, parts: { 0: { move } } } : edits;
    const expected = framingBounds(arrangedModel(model, shown, [id]));
    expect([arrangedBounds(model, arrangement, [id]), boxAt(boxes, id)]).toEqual([expected, expected]);
  }
});
