import { expect, test } from 'vitest';
import { copyInTurns } from './copy-in-turns.ts';

test("a message arrives whole and shares what it shared, and the sender's arrays stay its own", async () => {
  const large = new Float32Array(1_100_000).map((_, i) => i).subarray(7);
  const shared = { large, small: Uint8Array.of(1, 2), nothing: NaN };
  const message = { list: [shared, null, shared], large, names: new Map([[1, 'a']]) };
  const { copy, transfer } = await copyInTurns(message);
  const arrived = structuredClone(copy, { transfer });
  expect(transfer).toHaveLength(1);
  expect([arrived.list[0] === arrived.list[2], arrived.list[0].large === arrived.large]).toEqual([true, true]);
  expect([arrived.large.length, large.length, shared.large === large]).toEqual([1_099_993, 1_099_993, true]);
  expect(arrived.large.every((value, i) => value === i + 7)).toBe(true);
  expect([arrived.names, arrived.list[0].small, arrived.list[1]]).toEqual([message.names, shared.small, null]);
});
