import { decodeText } from '../bytes/encoding.ts';
import { byteString, readBytes } from '../bytes/read.ts';
import { refuse, refusingFailures } from '../format-error.ts';
import { checkFileSize, MAX_SCENE_FILE_BYTES } from '../limits.ts';
import { quietly } from '../three-scene/quietly.ts';
import { CrateParser } from './crate.ts';
import { ARC_FIELDS, namesPicture, type Arc, type Fields, type Specs } from './specs.ts';
import { TextParser } from './text.ts';

/** A damaged layer may hold anything where a list belongs. */
export const listIn = <Item>(value: Item[] | undefined): Item[] => (Array.isArray(value) ? value : []);

export const arcsOf = (fields: Fields): Arc[] => [
  ...[fields.inheritPaths, fields.specializes].flatMap(listIn).map((prim) => ({ layer: '', prim })),
  ...ARC_FIELDS.flatMap((name) => listIn(fields[name])),
];

export interface Layer {
  readonly specs: Specs;
  /** The files that it names. */
  readonly layerPaths: readonly string[];
  readonly picturePaths: readonly string[];
}

/** Reads one .usda or .usdc file. */
export async function readLayer(blob: Blob): Promise<Layer> {
  checkFileSize(blob, MAX_SCENE_FILE_BYTES);
  const bytes = await readBytes(blob);
  const parse = (): { specsByPath: Specs } => {
    if (byteString(bytes.subarray(0, 8)) === 'PXR-USDC') return new CrateParser().parseData(bytes.buffer);
    const text = decodeText(bytes).trimStart();
    return text.startsWith('#usda') ? new TextParser().parseData(text) : refuse('it is not a USD file');
  };
  return refusingFailures('its USD data is damaged', () => {
    const { specsByPath: specs } = quietly(parse);
    const [layers, pictures] = [new Set<unknown>(listIn(specs['/']!.fields.subLayers)), new Set<unknown>()];
    for (const [path, spec] of Object.entries(specs)) {
      for (const { layer } of arcsOf(spec!.fields)) layers.add(layer);
      if (namesPicture(path)) pictures.add(spec!.fields.default);
    }
    const paths = (found: Set<unknown>): string[] =>
      [...found].filter((path): path is string => typeof path === 'string' && path !== '');
    return { specs, layerPaths: paths(layers), picturePaths: paths(pictures) };
  });
}
