/** The texture maps that an MTL's material names, with their options. */
import type { Channel, Layout } from '../mesh/pack-channels.ts';
import { unquote } from './names.ts';

/** The rest of each line of one material, by its keyword in lower case. */
export type MtlStatements = Map<string, string>;

export interface TextureMap {
  readonly path: string;
  readonly layout: Layout;
  /** Of a map that gives one number, if it says. */
  readonly channel?: Channel;
  /** A value v from 0 to 1 becomes `base + gain * v`. */
  readonly base: number;
  readonly gain: number;
  /** Of a normal map. */
  readonly strength: number;
}

type Options = Map<string, string[]>;

/** Options with one value. The others have up to three numbers. */
const WORD_OPTIONS = /^-(blendu|blendv|cc|clamp|imfchan|type|colorspace)$/;
const NUMBER_OPTIONS = /^-(o|s|t|mm|bm|boost|texres)$/;
/** The values of `-imfchan`, in which "m" is for matte. */
const CHANNELS = new Map<string | undefined, Channel>([
  ['r', 'red'],
  ['g', 'green'],
  ['b', 'blue'],
  ['m', 'alpha'],
  ['a', 'alpha'],
  ['l', 'luminance'],
]);

export const toNumber = (word: string): number => (word === '' ? NaN : Number(word.replace(',', '.')));

function mapOf(path: string, options: Options): TextureMap {
  const pair = (option: string, ...absent: number[]): number[] =>
    absent.map((otherwise, i) => {
      const value = toNumber(options.get(option)?.[i] ?? '');
      return Number.isFinite(value) ? value : otherwise;
    });
  const [[scaleU, scaleV], [offsetU, offsetV]] = [pair('-s', 1, 1), pair('-o', 0, 0)];
  const [[base, gain], [strength]] = [pair('-mm', 0, 1), pair('-bm', 1)];
  const wrap = options.get('-clamp')?.[0] === 'on' ? 'clamp-to-edge' : 'repeat';
  const isMoved = scaleU !== 1 || scaleV !== 1 || offsetU !== 0 || offsetV !== 0;
  const layout: Layout = {
    wrap: [wrap, wrap],
    // The file's v runs up from the bottom row, and ours down from the top.
    ...(isMoved && { transform: [scaleU, 0, 0, scaleV, offsetU, 1 - scaleV - offsetV] }),
  };
  return { path, layout, channel: CHANNELS.get(options.get('-imfchan')?.[0].toLowerCase()), base, gain, strength };
}

export function parseMap(statement: string | undefined): TextureMap | undefined {
  // Some exporters put the strength after the path.
  let rest = (statement ?? '').replace(/^(.*\S)\s+(-bm\s+\S+)$/, '$2 $1');
  const peek = (): string => /^\S+(?=\s)/.exec(rest)?.[0] ?? '';
  const take = (): string => {
    const word = peek();
    rest = rest.slice(word.length).trimStart();
    return word;
  };
  const options: Options = new Map();
  while (WORD_OPTIONS.test(peek()) || NUMBER_OPTIONS.test(peek())) {
    const option = take();
    const values = [take()];
    while (NUMBER_OPTIONS.test(option) && values.length < 3 && Number.isFinite(toNumber(peek()))) values.push(take());
    options.set(option, values);
  }
  const path = unquote(rest.trim());
  return path === '' ? undefined : mapOf(path, options);
}

type Role =
  | 'color'
  | 'opacity'
  | 'roughness'
  | 'metalness'
  | 'occlusion'
  | 'emissive'
  | 'normal'
  | 'clearcoat'
  | 'sheen';

export function textureMaps(statements: MtlStatements): Record<Role, TextureMap | undefined> {
  const first = (...keywords: string[]): TextureMap | undefined =>
    parseMap(keywords.map((keyword) => statements.get(keyword)).find(Boolean));
  // Blender writes normal, roughness and metalness maps under older keywords with other meanings. Only the name can tell.
  const named = (pattern: RegExp, ...keywords: string[]): TextureMap | undefined => {
    const map = first(...keywords);
    return map && pattern.test(map.path) ? map : undefined;
  };
  // These two hold occlusion, roughness and metalness in one picture, in the order of their letters.
  const packed = (inOrm: Channel, inRma: Channel): TextureMap | undefined => {
    const [orm, rma] = [first('map_orm'), first('map_rma')];
    return orm ? { ...orm, channel: inOrm } : rma && { ...rma, channel: inRma };
  };
  return {
    color: first('map_kd'),
    opacity: first('map_d'),
    roughness: first('map_pr') ?? packed('green', 'red') ?? named(/rough[^/\\]*$/i, 'map_ns'),
    metalness: first('map_pm') ?? packed('blue', 'green') ?? named(/metal(lic|ness)[^/\\]*$/i, 'map_refl', 'refl'),
    occlusion: packed('red', 'blue'),
    emissive: first('map_ke'),
    normal: first('norm', 'map_kn') ?? named(/normal|nrm|[-_](n|nor|norm|ddn)[._]/i, 'map_bump', 'bump'),
    clearcoat: first('map_pc'),
    sheen: first('map_ps'),
  };
}
