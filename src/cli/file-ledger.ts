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

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** The files that one run of a command reads and writes. It refuses any file that would be both. */
class FileLedger {
  /** The command's name. */
  command = '';
  /** Looking a file up takes time, so that is done only once there is an output that it could be. */
  readonly #unseenInputs: string[] = [];
  readonly #inputsByIdentity = new Map<string | undefined, string>();
  /** By their names. */
  readonly #outputs = new Map<string, Output>();
  readonly #existingOutputs = new Map<string | undefined, Output>();
  readonly #folders: string[] = [];

  async addOutput(name: string): Promise<void> {
    const target = await targetOf(name);
    const folder = this.#folders.find((each) => isInside(each, target));
    const output = { name, target, folder, identity: await identityOf(target) };
    const twin = this.#existingOutputs.get(output.identity);
    if (twin) throw new Error(`${name}: it is the same file as ${twin.name}, and would be written twice`);
    this.#outputs.set(name, output);
    if (output.identity === undefined) return;
    this.#existingOutputs.set(output.identity, output);
    this.#refuseOverwriting(output.identity);
    await this.addInputs([]);
  }

  async addInputs(paths: readonly string[]): Promise<void> {
    for (const path of paths) this.#unseenInputs.push(path);
    for (const input of this.#existingOutputs.size > 0 ? this.#unseenInputs.splice(0) : []) {
      const identity = await identityOf(input);
      this.#inputsByIdentity.set(identity, input);
      this.#refuseOverwriting(identity);
    }
  }

  /** The files of an input folder, less the outputs that the same command left there when it last read that folder. */
  async withoutEarlierOutputs(root: string, paths: string[]): Promise<string[]> {
    const folder = await realpath(root);
    this.#folders.push(folder);
    const earlier = new Set<string | undefined>();
    for (const output of this.#outputs.values()) {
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
    const output = this.#outputs.get(name);
    if (output?.folder) await writeReceipt(output.target, this.command, output.folder);
  }

  #refuseOverwriting(identity: string | undefined): void {
    const [input, output] = [this.#inputsByIdentity.get(identity), this.#existingOutputs.get(identity)];
    if (input === undefined || !output) return;
    const alias = resolve(input) === resolve(output.name) ? '' : ` (as ${relative('', input)})`;
    const advice = output.folder
      ? 'If it is an earlier result, delete it; otherwise give the output another name'
      : 'Give the output another name';
    throw new Error(`${output.name}: it is an input${alias}, and would be written over. ${advice}`);
  }
}

/** That of this process, which runs one command. `inputs.ts` and `outputs.ts` fill it. */
export const fileLedger = new FileLedger();
