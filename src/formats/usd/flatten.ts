/** Joins layers, references and chosen variants into one table, in which the strongest opinion on each field stands. */
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { quote, refuse } from '../format-error.ts';
import { checkCount, MAX_NESTING, MAX_USD_SPECS } from '../limits.ts';
import type { ReadContext } from '../reader.ts';
import { baseName } from '../source.ts';
import { arcsOf, listIn, readLayer } from './layer.ts';
import { namesPicture, OVERRIDES, parentOf, type Fields, type Specs } from './specs.ts';

export interface LoadedLayer {
  readonly file: SourceFile;
  readonly specs: Specs;
  /** The prims, variants and properties directly below each path. */
  readonly children: ReadonlyMap<string, string[]>;
  /** By the paths that it names them with. */
  readonly named: Map<string, LoadedLayer>;
}

/** Reads a layer and all that it leads to. */
export async function loadLayers(
  file: SourceFile,
  context: ReadContext,
  loaded = new Map<SourceFile, LoadedLayer>(),
): Promise<LoadedLayer> {
  if (loaded.has(file)) return loaded.get(file)!;
  context.progress(0);
  const { specs, layerPaths } = await readLayer(file.blob);
  const children = new Map<string, string[]>();
  for (const path of Object.keys(specs))
    if (path !== '/' && !children.get(parentOf(path))?.push(path)) children.set(parentOf(path), [path]);
  const layer: LoadedLayer = { file, specs, children, named: new Map() };
  loaded.set(file, layer);
  for (const path of layerPaths) {
    const other = context.files.find(file, { path });
    if (other) layer.named.set(path, await loadLayers(other, context, loaded));
    else context.warn(`The layer ${quote(baseName(path))} is missing.`);
  }
  return layer;
}

/** A layer and its sublayers, the strongest first. */
function stackOf(top: LoadedLayer): LoadedLayer[] {
  const stack = new Set<LoadedLayer>();
  const add = (layer: LoadedLayer | undefined): void => {
    if (!layer || stack.has(layer)) return;
    stack.add(layer);
    for (const path of listIn(layer.specs['/']!.fields.subLayers)) add(layer.named.get(path));
  };
  add(top);
  return [...stack];
}

/** Where a path of a layer lies in the result. */
type Remap = (path: string) => string;

/** Texture paths in the result lead from the top of the asset's files. */
export function flatten(root: LoadedLayer, context: ReadContext): Specs {
  const flat: Specs = { '/': root.specs['/'] };
  let copied = 0;

  const copy = ({ file, specs }: LoadedLayer, from: string, to: string, remap: Remap): void => {
    const { specType, fields } = specs[from]!;
    const own: Fields = { ...fields };
    for (const name of ['targetPaths', 'connectionPaths'] as const) own[name] &&= own[name].map(remap);
    if (namesPicture(from) && typeof own.default === 'string')
      own.default = context.files.find(file, { path: own.default, searchAllFolders: true })?.path ?? own.default;
    const stronger = flat[to]?.fields;
    flat[to] = { specType: flat[to]?.specType ?? specType, fields: { ...own, ...stronger } };
    if (!stronger) return;
    Object.assign(flat[to].fields, {
      typeName: stronger.typeName || own.typeName,
      specifier: stronger.specifier === OVERRIDES ? own.specifier : stronger.specifier,
      variantSelection: { ...own.variantSelection, ...stronger.variantSelection },
    });
  };

  const graft = (stack: LoadedLayer[], from: string, to: string, remap: Remap, depth: number): void => {
    if (depth > MAX_NESTING) refuse(`its prims hold themselves, or are more than ${MAX_NESTING} deep`);
    checkCount(++copied, MAX_USD_SPECS, 'or more prims and properties');
    const holders = stack.filter(({ specs }) => specs[from]);
    for (const layer of holders) copy(layer, from, to, remap);
    for (const child of new Set(stack.flatMap(({ children }) => children.get(from) ?? [])))
      if (!child.endsWith('}')) graft(stack, child, to + child.slice(from.length), remap, depth + 1);
    for (const [set, variant] of Object.entries(flat[to]?.fields.variantSelection ?? {})) {
      const path = `${from}/{${set}=${variant}}`;
      if (stack.some(({ specs }) => specs[path])) graft(stack, path, to, remap, depth + 1);
    }
    for (const layer of holders) {
      for (const arc of arcsOf(layer.specs[from]!.fields)) {
        const other = layer.named.get(arc.layer);
        if (arc.layer && !other) continue;
        const target = arc.prim || `/${(other ?? layer).specs['/']!.fields.defaultPrim}`;
        const moved: Remap = (path) =>
          path.startsWith(target) && /^([/.]|$)/.test(path.slice(target.length))
            ? to + path.slice(target.length)
            : remap(path);
        graft(other ? stackOf(other) : stack, target, to, moved, depth + 1);
      }
    }
  };
  graft(stackOf(root), '', '', (path) => path, 0);
  for (const spec of Object.values(flat))
    for (const name of ['references', 'payload', 'variantSetChildren'] as const) delete spec!.fields[name];
  return flat;
}
