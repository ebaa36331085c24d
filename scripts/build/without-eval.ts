/*
 * The content security policy lets no text run as code, and three packages would do that. zod has a switch for it.
 * occt-import-js and the Basis transcoder were built by Emscripten, whose embind writes the source of a wrapper
 * for each call between JavaScript and C++; here closures do the same work.
 */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { Plugin } from 'vite';
import { fbxLoaderInHalves } from './fbx-loader.ts';

/** Into C++. It stands in `craftInvokerFunction`, and uses that function's variables. */
const INVOKER = `function (...values) {
  const destructors = needsDestructorStack ? [] : null;
  const types = argTypes.slice(isClassMethodFunc ? 1 : 2);
  if (isClassMethodFunc) values.unshift(this);
  const wired = types.map((type, i) => type.toWireType(destructors, values[i]));
  const result = cppInvokerFunc(cppTargetFunc, ...wired);
  if (destructors) runDestructors(destructors);
  else types.forEach((type, i) => type.destructorFunction?.(wired[i]));
  if (returns) return argTypes[0].fromWireType(result);
}`;

/** Out of C++. It stands in `__emval_get_method_caller`, whose `kind` is 0 for a function and 1 for a constructor. */
const METHOD_CALLER = `function (object, callee, destructorsAt, pointer) {
  const values = types.map((type) => {
    const value = type.readValueFromPointer(pointer);
    pointer += type.argPackAdvance;
    return value;
  });
  const result = kind === 1 ? new callee(...values) : callee.call(...(kind === 0 ? [object] : []), ...values);
  if (!retType.isVoid) return emval_returnValue(retType, destructorsAt, result);
}`;

/** Fails the build when a new version of the package no longer has the text. */
function replaceOnce(code: string, pattern: RegExp, replacement: string): string {
  if (code.split(pattern).length !== 2) throw new Error(`The package no longer has ${pattern} exactly once.`);
  return code.replace(pattern, () => replacement);
}

function embindWithClosures(glue: string): string {
  const inwards = replaceOnce(glue, /var invokerFn=new.?Func[^;]*;/, `var invokerFn=${INVOKER};`);
  return replaceOnce(inwards, /var invokerFunction=new.?Func[^;]*;/, `var invokerFunction=${METHOD_CALLER};`);
}

/** Classic scripts, by the name that they are imported under, each with the variable that it declares. */
const SCRIPTS: Record<string, { path: string; variable: string; hasNoEval?: boolean }> = {
  'virtual:basis-transcoder': { path: 'three/examples/jsm/libs/basis/basis_transcoder.js', variable: 'BASIS' },
  'virtual:occt-import-js': { path: 'occt-import-js/dist/occt-import-js.js', variable: 'occtimportjs' },
  'virtual:laz-perf': { path: 'laz-perf/lib/web/laz-perf.js', variable: 'createLazPerf', hasNoEval: true },
};
const FBX_LOADER = 'virtual:fbx-loader';
const SCRIPT_NAME = `(${[...Object.keys(SCRIPTS), FBX_LOADER].join('|')})$`;

/** With those four names hidden, the script does not reach for Node's `require`. */
export async function scriptAsModule(name: string): Promise<string> {
  const { path, variable, hasNoEval } = SCRIPTS[name];
  const source = await readFile(createRequire(import.meta.url).resolve(path), 'utf8');
  // laz-perf runs anywhere once it is given its WebAssembly, but insists on seeing a window.
  const script = hasNoEval ? `const window = {};\n${source}` : embindWithClosures(source);
  return `export default ((process, require, module, exports) => {\n${script}\nreturn ${variable};\n})();`;
}

export function withoutEval(): Plugin {
  return {
    name: 'tessera:without-eval',
    enforce: 'pre',
    resolveId: { filter: { id: new RegExp(`^${SCRIPT_NAME}`) }, handler: (name) => `\0${name}` },
    load: {
      filter: { id: new RegExp(SCRIPT_NAME) },
      handler: (id) => (id.endsWith(FBX_LOADER) ? fbxLoaderInHalves() : scriptAsModule(id.slice(1))),
    },
    transform: {
      filter: { id: /\/node_modules\/zod\/v4\/core\/core\.js$/ },
      handler: (code) => `${code}\nglobalConfig.jitless = true;`,
    },
  };
}
