import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { appendFile, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Writes the declarations of the package's exports. The packages that they import are among its `dependencies`. */
export async function writeTypes(dir: string): Promise<void> {
  await rm(dir, { recursive: true, force: true });
  const tsc = ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json', '--outDir', dir];
  execFileSync(process.execPath, tsc, { stdio: 'inherit' });
  // Each kind of item adds its calls to the scripting API from its own file, which nothing else imports by name.
  const kinds = (await readdir(join(dir, 'items'))).filter((kind) => existsSync(join(dir, 'items', kind, 'api.d.ts')));
  await appendFile(join(dir, 'scripting.d.ts'), kinds.map((kind) => `import './items/${kind}/api.ts';\n`).join(''));
  // For `import 'tessera'`, which a program may write to get the globals' types.
  await writeFile(join(dir, 'scripting.js'), 'export {};\n');
}
