import { readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join, sep } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, type Page } from '@playwright/test';
import { requestPath } from '../src/server/http-error.ts';
import { listen } from '../src/server/listen.ts';
import { codeAt, ROOT } from './manual/pages.ts';

const PATH = '/some/path/';
const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

export const DOCUMENTED_POLICY = /^Content-Security-Policy: (.*)\n$/.exec(
  codeAt('docs/reference/hosting.md#a-static-host', 'http'),
)[1];

type Files = Record<string, string | Uint8Array>;

export function builtApp(folder = join(ROOT, 'dist/app')): Files {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(names.map((name) => [name.replaceAll(sep, '/'), readFileSync(join(folder, name))]));
}

/**
 * A host that knows nothing of Tessera. It has only `files`, under a path, and sends the policy that the manual
 * gives. The browser reports violations to it, those in workers too.
 */
export async function staticHost(files: Files) {
  const violations: string[] = [];
  const served: string[] = [];
  const server = await listen(
    async (request, response) => {
      const path = requestPath(request);
      if (path === '/report') {
        const report = JSON.parse(await text(request))['csp-report'];
        violations.push([report['effective-directive'], report['blocked-uri'], report['source-file']].join(' ').trim());
        return void response.end();
      }
      const name = path.slice(PATH.length) || 'index.html';
      const body = path.startsWith(PATH) && files[name];
      if (body) served.push(name);
      response.writeHead(body ? 200 : 404, {
        'content-type': TYPES[extname(name)] ?? 'text/plain',
        'content-security-policy': `${DOCUMENTED_POLICY}; report-uri /report`,
      });
      response.end(body || undefined);
    },
    { port: 0, onFault: (error) => violations.push(String(error)) },
  );

  return {
    url: new URL(PATH, server.url).href,
    served,
    close: () => server.close(),
    /** Breaks the policy once, to know that reports arrive, and expects that to be the only one. */
    async expectNoViolations(page: Page) {
      const canary = await page.context().newPage();
      files['canary.html'] = '<link rel="icon" href="favicon.svg"><style>p {}</style>';
      await canary.goto(new URL(`${PATH}canary.html`, server.url).href);
      await expect.poll(() => violations.join()).toContain('canary.html');
      await canary.close();
      expect(violations).toEqual([expect.stringContaining('canary.html')]);
    },
  };
}
