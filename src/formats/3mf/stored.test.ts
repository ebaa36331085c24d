import { expect, test } from 'vitest';
import { openAsset } from '../../ops/open.ts';
import { describeModel } from '../../ops/info.ts';
import { assetOf, open, refusal } from '../../ops/test-files.ts';
import { boxMesh, model, packed } from './test-package.ts';

const CUBE = boxMesh([[0, 0, 0, 1, 1, 1]]);
const withSettings = (settings) => ({
  '3D/3dmodel.model': model(`<object id="1">${CUBE}</object>`),
  'Metadata/Slic3r_PE_model.config': `<config><object id="1">${settings}`,
});

test.each([
  ['only supports', model(`<object id="1" type="support">${CUBE}</object>`), /holds no/],
  [
    'only a modifier',
    withSettings(
      '<volume firstid="0" lastid="11"><metadata key="volume_type" value="ParameterModifier"/></volume></object></config>',
    ),
    /holds no/,
  ],
  ['settings that are cut off', withSettings('<volume'), /is cut off/],
  [
    'an unknown boolean operation',
    model(`<object id="2">${CUBE}</object><object id="1"><b:booleanshape objectid="2" operation="xor"/></object>`),
    /is unknown/,
  ],
])('a 3MF with %s is refused, but opens in a stored scene', async (_, parts, cause) => {
  expect(await refusal(packed(parts))).toMatch(cause);
  const { triangles, warnings } = describeModel(await openAsset({ ...assetOf(packed(parts)), isStored: true }));
  expect(triangles).toBe(12);
  expect(warnings).not.toEqual([]);
});

test('padding after the model is passed over', async () => {
  const padded = model(`<object id="1">${CUBE}</object>`) + '\0'.repeat(5000);
  expect(describeModel(await open(packed(padded)))).toMatchObject({ triangles: 12, warnings: [] });
});
