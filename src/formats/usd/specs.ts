/** A USD layer as three.js's parsers give it: a flat table of prims and their properties, by path. */

/** Another prim that a prim takes its contents from. Without a layer it is in the same one; without a prim, that layer's default. */
export interface Arc {
  readonly layer: string;
  readonly prim: string;
}

export const ARC_FIELDS = ['references', 'payload'] as const;
export const [ATTRIBUTE, PRIM] = [1, 6];
export const [DEFINES, OVERRIDES, IS_CLASS] = [0, 1, 2];

export interface Fields {
  typeName?: string;
  specifier?: number;
  active?: boolean;
  references?: Arc[];
  payload?: Arc[];
  inheritPaths?: string[];
  specializes?: string[];
  variantSelection?: Record<string, string>;
  variantSetChildren?: string[];
  default?: unknown;
  timeSamples?: { readonly times: readonly number[]; readonly values: readonly unknown[] };
  targetPaths?: string[];
  connectionPaths?: string[];
  /** The rest belong to the layer as a whole, at the path "/". */
  subLayers?: string[];
  defaultPrim?: string;
  upAxis?: string;
  metersPerUnit?: number;
  timeCodesPerSecond?: number;
  framesPerSecond?: number;
}

export type Specs = Record<string, { specType: number; fields: Fields } | undefined>;

/** A prim's attributes at rest, by name. */
export type Values = Record<string, unknown>;

/** Of a prim or a property. The top is the empty path. */
export function parentOf(path: string): string {
  const slash = path.lastIndexOf('/');
  const dot = path.endsWith('}') ? -1 : path.indexOf('.', slash);
  return path.slice(0, Math.max(dot, slash, 0));
}

/** What a relationship of the prim points at, or else that of its nearest ancestor. */
export function inheritedTarget(specs: Specs, path: string, name: string): string | undefined {
  if (path === '') return undefined;
  return specs[`${path}.${name}`]?.fields.targetPaths?.[0] ?? inheritedTarget(specs, parentOf(path), name);
}

export const namesPicture = (path: string): boolean => /\.inputs:file(name)?$/.test(path);
