import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { hasReceipt, writeReceipt } from './receipts.ts';

interface Output {
  /** As the user typed it. */
  readonly name: string;
  readonly target: string;
  /** Of the file that is there already, if any. */
  readonly identity: string | undefined;
  /** The input folder that it lies in, if any. */
  folder?: string;
}

/** Where writing to `path` puts the bytes. Writing to a link must fill the file that it points to, not replace the link. */
export async function targetOf(path: string): Promise<string> {
  const real = await realpath(path).catch(() => realpath(resolve(path)).catch(() => undefined));
  return real ?? join(await realpath(dirname(resolve(path))), basename(path));
}

/** Equal for all names of one file: links of both kinds, and other cases where the file system ignores case. */
async function identityOf(path: string): Promise<string | undefined> {
  const info = await stat(path, { bigint: true }).catch(() => undefined);
  if (!info) return undefined;
  // Some network drives give every file the number 0.
  return info.ino === 0n ? targetOf(path) : `${info.dev}:${info.ino}`;
}

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The files that one run of a command reads and writes. It refuses any file that would be both. */
class FileLedger {
  /** The command's name. */
  command = '';
  readonly #inputs: string[] = [];
  readonly #outputs: Output[] = [];
  readonly #folders: string[] = [];

  async addOutput(name: string): Promise<void> {
    const target = await targetOf(name);
    const folder = this.#folders.find((each) => isInside(each, target));
    const output = { name, target, folder, identity: await identityOf(target) };
    const twin = this.#outputs.find(({ identity }) => identity !== undefined && identity === output.identity);
    if (twin) throw new Error(`${name}: it is the same file as ${twin.name}, and would be written twice`);
    this.#outputs.push(output);
    await this.#refuseOverwriting(this.#inputs);
  }

  async addInputs(paths: readonly string[]): Promise<void> {
    for (const path of paths) this.#inputs.push(path);
    await this.#refuseOverwriting(paths);
  }

  /** The files of an input folder, less the outputs that the same command left there when it last read that folder. */
  async withoutEarlierOutputs(root: string, paths: string[]): Promise<string[]> {
    const folder = await realpath(root);
    this.#folders.push(folder);
    const earlier = new Set<string | undefined>();
    for (const output of this.#outputs) {
      if (isInside(folder, output.target)) output.folder ??= folder;
      if (output.folder && (await hasReceipt(output.target, this.command, output.folder))) earlier.add(output.identity);
    }
    if (earlier.size === 0) return paths;
    const others: string[] = [];
    for (const path of paths) if (!earlier.has(await identityOf(path))) others.push(path);
    return others;
  }

  /** Call it once the file at `name` is whole, so that the next run knows it. */
  async noteWritten(name: string): Promise<void> {
    const output = this.#outputs.find((other) => other.name === name);
    if (output?.folder) await writeReceipt(output.target, this.command, output.folder);
  }

  async #refuseOverwriting(inputs: readonly string[]): Promise<void> {
    const existing = this.#outputs.filter(({ identity }) => identity !== undefined);
    for (const input of existing.length > 0 ? inputs : []) {
      const identity = await identityOf(input);
      const output = existing.find((other) => other.identity === identity);
      if (!output) continue;
      const alias = resolve(input) === resolve(output.name) ? '' : ` (as ${relative('', input)})`;
      const advice = output.folder
        ? 'If it is an earlier result, delete it; otherwise give the output another name'
        : 'Give the output another name';
      throw new Error(`${output.name}: it is an input${alias}, and would be written over. ${advice}`);
    }
  }
}

/** That of this process, which runs one command. `inputs.ts` and `outputs.ts` fill it. */
export const fileLedger = new FileLedger();
