/*
 * Links the kernels that draw splats when the app is built, so that a scene of splats needs neither the linker nor the
 * other shaders. Constants are known only at run time, so each stays a gap, `$NAME`.
 */
import { join } from 'node:path';
import type { Plugin } from 'vite';
import { link } from 'wesl';
import { declarationsOf } from '../../src/engine/gpu/declarations.ts';
import type { LinkedShaders } from '../../src/engine/gpu/shader-source.ts';
import { allSettings, inputsOf, readShaderFiles, SHADER_FOLDER, type ShaderFiles } from './shader-files.ts';

const MODULE = 'virtual:linked-shaders';
const FOLDERS = /^(gpu|primitives|splats)\//;

/** A plain picture of splats has these off. With one of them on, a kernel is linked in the page. */
const LINKED_LATER = ['MESHES', 'LAYERS', 'FINISHED', 'COUNTS'];

/** The linker parses a constant's value, so a gap goes through it as a number that no shader holds. */
const FIRST_STAND_IN = 987_654_000;

async function linkAhead(files: ShaderFiles): Promise<LinkedShaders> {
  const declarations = new Map<string, number>();
  const numberOf = (text: string): number =>
    declarations.get(text) ?? declarations.set(text, declarations.size).size - 1;
  const shaders: Record<string, LinkedShaders['shaders'][string]> = {};
  for (const [name, source] of files) {
    if (!FOLDERS.test(name) || !source.includes('@compute')) continue;
    const { weslSrc, conditions: all, constants: gaps } = inputsOf(files, name);
    const constants = Object.fromEntries(gaps.map((gap, index) => [gap, FIRST_STAND_IN + index]));
    const conditions = all.filter((condition) => !LINKED_LATER.includes(condition));
    const variants: number[][] = [];
    for (const setting of allSettings(conditions)) {
      const { dest } = await link({
        weslSrc,
        rootModuleName: `./${name}.wesl`,
        conditions: setting,
        constants,
        keepComments: false,
        sourceMap: false,
      });
      const code = gaps.reduce((text, gap) => text.replaceAll(String(constants[gap]), () => `$${gap}`), dest);
      variants.push(declarationsOf(code).map((text) => numberOf(text.trim().replace(/\s*\n\s*/g, ' '))));
    }
    shaders[name] = { conditions, unlinked: all.filter((condition) => LINKED_LATER.includes(condition)), variants };
  }
  return { declarations: [...declarations.keys()], shaders };
}

export function linkedShaders(): Plugin {
  return {
    name: 'tessera:linked-shaders',
    resolveId: { filter: { id: new RegExp(`^${MODULE}$`) }, handler: () => `\0${MODULE}` },
    load: {
      filter: { id: new RegExp(`${MODULE}$`) },
      async handler() {
        const files = readShaderFiles();
        for (const name of files.keys()) this.addWatchFile(join(SHADER_FOLDER, `${name}.wesl`));
        return `export default ${JSON.stringify(await linkAhead(files))};`;
      },
    },
  };
}
