import { expect, test, vi } from 'vitest';
import { findTarget } from './runs.ts';

// The panels ask for the window's width as they load.
vi.mock('../shell/panels.ts', () => ({}));

test.each(['triangles', 'points', 'splats'])('a remesh of %s takes the selected parts', (kind) => {
  const source = { id: 'n', asset: 'a', visible: true };
  const assets = { a: { triangles: 0, points: 0, splats: 0, [kind]: 16 } };
  const session = { selectedNodes: ['n'], selectedParts: { node: 'n', parts: [2] }, assets };
  expect(findTarget([source], session)).toEqual({ source, others: [], parts: [2] });
});
