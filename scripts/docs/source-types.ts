/** Asks the TypeScript compiler about the types that the package exports. */
import { resolve } from 'node:path';
import { API, type Checker, type Symbol as TypeSymbol, type Type } from 'typescript/sync';
import { prose } from './markdown.ts';

const ROOT = resolve(import.meta.dirname, '../..');

export class SourceTypes {
  private readonly compiler = new API({ cwd: ROOT });
  private readonly project = this.compiler
    .createSnapshot({ openProjects: [resolve(ROOT, 'tsconfig.types.json')] })
    .getProjects()[0];
  readonly checker: Checker = this.project.checker;

  /** The exports of a file, by name, as types. */
  exportsOf(path: string): Map<string, Type> {
    const file = this.checker.getSymbolOfSourceFile(resolve(ROOT, path));
    if (!file) throw new Error(`${path} is not among the files of tsconfig.types.json`);
    return new Map(
      this.checker
        .getExportsOfModule(file)
        .map((symbol) => [symbol.name, this.checker.getDeclaredTypeOfSymbol(symbol)]),
    );
  }

  filesMatching(pattern: RegExp): string[] {
    return this.project.program
      .getSourceFileNames()
      .filter((path) => pattern.test(path))
      .toSorted();
  }

  /** Whether Tessera declares it, and not the language or a package. */
  isOwn(symbol: TypeSymbol): boolean {
    return symbol.declarations.some(({ path }) => !/\/node_modules\/|\/lib\.[\w.]+\.d\.ts$/.test(path));
  }

  commentOf(symbol: TypeSymbol | undefined): string {
    return prose(symbol?.getDocumentationComment(this.checker) ?? '');
  }

  /** Stops the compiler's process. */
  close(): void {
    this.compiler.close();
  }
}
