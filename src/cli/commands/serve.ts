import { readFile } from 'node:fs/promises';
import { createSecureContext } from 'node:tls';
import { isLoopback, withoutBrackets } from '../../server/guards.ts';
import { LOOPBACK, type ListenOptions, type RunningServer } from '../../server/listen.ts';
import { startServer, type ServerOptions } from '../../server/server.ts';
import { DEFAULT_LIMITS } from '../../server/store.ts';
import { appFolder } from '../app-folder.ts';
import { defineCommand } from '../command.ts';
import { causeOf, concerning, UsageError } from '../errors.ts';
import { note, print } from '../terminal.ts';
import { openBackend, readStorePlace, STORE_OPTIONS } from '../options/store.ts';
import { tokenFrom } from '../options/token.ts';

const DEFAULT_PORT = 8377;
const MIB = 2 ** 20;
const MINUTE_MS = 60_000;

export const command = defineCommand({
  summary: 'Serve the app and the share store.',
  usage: '',
  example: 'tessera serve --port 8080 --data ~/tessera-store',
  files: 'none',
  options: {
    port: { value: 'N', help: `Port; 0 takes a free one (default ${DEFAULT_PORT}, or a free one if that is taken)` },
    host: { value: 'H', help: `Address to listen on (default ${LOOPBACK}); any but loopback needs --token` },
    ...STORE_OPTIONS,
    token: { value: 'T', help: 'Secret that uploads must bear (default: TESSERA_TOKEN)' },
    cert: { value: 'FILE', help: 'PEM certificate, to serve HTTPS; needs --key' },
    key: { value: 'FILE', help: 'PEM private key of that certificate' },
    'public-url': { value: 'URL', help: 'Address at which others reach this server; links use it' },
    csp: { help: "Send the app's strict content security policy" },
    'max-blob-mib': { value: 'N', help: `Largest upload, in MiB (default ${DEFAULT_LIMITS.maxBlobBytes / MIB})` },
    'max-total-mib': {
      value: 'N',
      help: `Most that the store holds, in MiB (default ${DEFAULT_LIMITS.maxTotalBytes / MIB})`,
    },
    'max-rate': {
      value: 'N',
      help: `Store requests a minute from one address (default ${DEFAULT_LIMITS.maxRequestsPerMinute})`,
    },
    'max-stall-minutes': {
      value: 'N',
      help: `Release an unfinished link after this long without progress (default ${DEFAULT_LIMITS.maxStallMs / MINUTE_MS})`,
    },
  },

  async run(args) {
    const host = withoutBrackets(args.text('host') ?? LOOPBACK);
    const port = args.integer('port', { min: 0, max: 65535 });
    const publicUrl = args.baseUrl('public-url');
    const maxBlobMib = args.integer('max-blob-mib', { min: 1 });
    const maxTotalMib = args.integer('max-total-mib', { min: 1 });
    const maxRequestsPerMinute = args.integer('max-rate', { min: 1 });
    const maxStallMinutes = args.integer('max-stall-minutes', { min: 1 });
    const place = readStorePlace(args);
    const token = tokenFrom(args);
    if (!isLoopback(host) && token === undefined) {
      throw new UsageError(`--host ${host} lets other machines upload, so it needs --token`);
    }
    if (args.has('cert') !== args.has('key')) throw new UsageError('--cert and --key go together');

    const tls = args.has('cert') ? await readTls(args.required('cert'), args.required('key')) : undefined;
    const options = {
      appFolder: appFolder(),
      sendsPolicy: args.has('csp'),
      backend: await openBackend(place),
      maxTotalBytes: maxTotalMib && maxTotalMib * MIB,
      maxRequestsPerMinute,
      maxBlobBytes: maxBlobMib && maxBlobMib * MIB,
      maxStallMs: maxStallMinutes && maxStallMinutes * MINUTE_MS,
      host,
      token,
      tls,
      publicUrl,
      onFault: (error: unknown) => note(`A request, or a sweep of the store, failed: ${causeOf(error)}`),
    };
    const server = await concerning(`${host}:${port ?? DEFAULT_PORT}`, () =>
      port === undefined ? startOnDefaultPort(options) : startServer({ ...options, port }),
    );

    if (!isLoopback(host) && !tls && !publicUrl?.startsWith('https:')) {
      note(
        'Warning: over plain HTTP, other machines get no WebGPU and cannot upload. Give --cert and --key, or use an HTTPS proxy.',
      );
    }
    if (publicUrl && !isLoopback(new URL(publicUrl).hostname) && token === undefined) {
      note(`Warning: without --token, uploads that a proxy forwards from ${publicUrl} are refused.`);
    }
    const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
    print(server.url);
    if (process.stderr.isTTY) note('Open this address in Chrome. Ctrl+C stops the server.');
    await stopped;
    await server.close();
  },
});

/** Browsers keep storage by origin, so the same port each time finds the same saved work. */
async function startOnDefaultPort(options: Omit<ServerOptions, 'port'>): Promise<RunningServer> {
  try {
    return await startServer({ ...options, port: DEFAULT_PORT });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    note(`Port ${DEFAULT_PORT} is taken; using a free one.`);
    return startServer({ ...options, port: 0 });
  }
}

async function readTls(certPath: string, keyPath: string): Promise<ListenOptions['tls']> {
  const cert = await concerning(certPath, () => readFile(certPath));
  const key = await concerning(keyPath, () => readFile(keyPath));
  await concerning(`${certPath} and ${keyPath}: not a PEM certificate and its key`, () =>
    createSecureContext({ cert, key }),
  );
  return { cert, key };
}
