import { ResourceType, WgslReflect } from 'wgsl_reflect';
import { layoutOf, type Layout } from './struct-layout.ts';

/** A resource that a kernel's entry points use, under its name in the WGSL. */
export interface KernelBinding {
  readonly name: string;
  readonly binding: number;
  /** Of a uniform, which may then be given as plain values. */
  readonly uniform?: Layout;
}

export interface Reflection {
  /** By group index. */
  readonly groups: KernelBinding[][];
  struct(name: string): Layout | undefined;
}

/** Cuts valid WGSL into its module-scope declarations. */
function declarationsOf(code: string): string[] {
  const text = code.replace(/\/\/.*|\/\*[^]*?\*\//g, '');
  const declarations: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of text.matchAll(/[{};]/g)) {
    if (mark !== ';') depth += mark === '{' ? 1 : -1;
    if (depth > 0) continue;
    declarations.push(text.slice(start, index + 1));
    start = index + 1;
  }
  return declarations;
}

/** The names that a function uses and that no parameter or local hides. */
function freeNames(declaration: string): Set<string> {
  const bodyStart = declaration.indexOf('{');
  const scopes = [new Set(Array.from(declaration.slice(0, bodyStart).matchAll(/(\w+)\s*:/g), (match) => match[1]))];
  const free = new Set<string>();
  const tokens = /\b(?:let|const|var)\b\s*(?:<[^>]*>)?\s*(\w+)|\.\s*\w+|(\w+)|[{};]/g;
  // A local hides a name only from the end of its own statement.
  let declared: string | undefined;
  for (const [token, local, name] of declaration.slice(bodyStart).matchAll(tokens)) {
    if (local) declared = local;
    else if (name && !scopes.some((scope) => scope.has(name))) free.add(name);
    else if (token === '{') scopes.push(new Set());
    else if (token === '}') scopes.pop();
    else if (token === ';' && declared) {
      scopes[scopes.length - 1].add(declared);
      declared = undefined;
    }
  }
  return free;
}

/** wgsl_reflect is given no functions: it rejects some valid bodies, and takes a local for the binding that it hides. */
function parseTypes(declarations: readonly string[]): WgslReflect {
  return new WgslReflect(declarations.filter((each) => /^\s*(struct|alias|const)\s|@group/.test(each)).join(''));
}

/** The structs and bindings that some WGSL declares. */
export const declaredTypes = (code: string): WgslReflect => parseTypes(declarationsOf(code));

/** Finds the bindings that an automatic pipeline layout has, and the layouts of structs. */
export function reflect(code: string, entries: readonly string[]): Reflection {
  const functions = new Map<string, string>();
  const declarations = declarationsOf(code);
  for (const declaration of declarations) {
    const name = /\bfn\s+(\w+)/.exec(declaration)?.[1];
    if (name) functions.set(name, declaration);
  }
  const reached = new Set(entries);
  for (const name of reached) for (const used of freeNames(functions.get(name) ?? '')) reached.add(used);

  const parsed = parseTypes(declarations);
  const groups: KernelBinding[][] = [];
  for (const { name, group, binding, resourceType, type } of [
    ...parsed.uniforms,
    ...parsed.storage,
    ...parsed.textures,
    ...parsed.samplers,
  ]) {
    if (!reached.has(name)) continue;
    (groups[group] ??= []).push({
      name,
      binding,
      uniform: resourceType === ResourceType.Uniform ? layoutOf(type) : undefined,
    });
  }
  return {
    groups: Array.from(groups, (bindings) => bindings ?? []),
    struct(name) {
      const struct = parsed.getStructInfo(name);
      return struct ? layoutOf(struct) : undefined;
    },
  };
}
