import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { DOCUMENT_VERSION, EMPTY_SCENE } from '../../scene/document.ts';
import { DocumentError, NewerVersionError } from '../../scene/parse.ts';
import { listen } from '../../server/listen.ts';
import { sha256Of, testServer } from '../../server/test-server.ts';
import { createLink, MAX_LINK_LENGTH } from './create-link.ts';
import { MAX_INFLATED_BYTES } from './deflate.ts';
import { LinkError, NoStoreError, TokenError } from './errors.ts';
import v1 from './fixtures/links-v1.json';
import { formatFragment, isLinkFragment, parseFragment } from './fragment.ts';
import { unpackFiles } from './packed-files.ts';
import { readLink } from './read-link.ts';
import { withdrawLink } from './withdraw-link.ts';

const migrated = { ...EMPTY_SCENE, ...v1.document, version: DOCUMENT_VERSION };
const read = async (fragment, appUrl) => readLink(parseFragment(fragment), appUrl);
const open = (link) => read(new URL(link).hash, new URL('./', link).href);
const holding = (text) => formatFragment({ packed: deflateSync(text) });

/** A scene with a file for each content, and the options that share it. */
function scene(appUrl, contents, { remote = false } = {}) {
  const manifest = (content, i) => ({
    entry: `${i}.stl`,
    files: { [`${i}.stl`]: sha256Of(content) },
    ...(remote && { url: `https://example.com/${i}.stl` }),
  });
  const document = {
    ...migrated,
    assets: Object.fromEntries(contents.map((content, i) => [`a${i}`, manifest(content, i)])),
    nodes: contents.map((_, i) => ({ ...v1.document.nodes[0], id: `n${i}`, asset: `a${i}` })),
  };
  const blobByHash = (hash) => new Blob([contents.find((content) => sha256Of(content) === hash)]);
  return { document, options: { appUrl, blobByHash } };
}

const numbered = (count) => Array.from({ length: count }, (_, i) => `file ${i}`);

/** Answers everything with its page, as many static hosts do. */
async function staticHost() {
  const server = await listen(async (_, response) => void response.end('<!doctype html>'), { port: 0 });
  onTestFinished(() => server.close());
  return server.url;
}

describe('links of version 1', () => {
  test('open when they hold the document', async () => {
    expect(await read(v1.inline)).toEqual(migrated);
  });

  test('open when they name it', async () => {
    const { url } = await testServer();
    const body = Buffer.from(v1.storedBlobBase64, 'base64');
    await fetch(`${url}blobs/${sha256Of(body)}`, { method: 'PUT', body });
    expect(await read(v1.stored, url)).toEqual(migrated);
  });

  test('open with later parameters, or the end of a sentence', async () => {
    for (const tail of ['&later=1', ').']) expect(await read(v1.inline + tail)).toEqual(migrated);
  });
});

describe('making a link', () => {
  test('uploads local files once, with progress, and gives the document back', async () => {
    const { url } = await testServer();
    const { document, options } = scene(url, ['a', 'bbb', 'a']);
    const progress = [];
    const shared = await createLink(document, { ...options, onProgress: (fraction) => progress.push(fraction) });
    expect(shared).toMatchObject({ link: expect.stringContaining(`${url}#scene=`), localOnly: true, uploadedBytes: 4 });
    expect(progress).toEqual([expect.toBeOneOf([0.25, 0.75]), 1]);
    expect(await open(shared.link)).toEqual(document);
    expect(await (await fetch(`${url}blobs/${sha256Of('bbb')}`)).text()).toBe('bbb');
    expect(await createLink(document, options)).toEqual({ ...shared, uploadedBytes: 0 });
  });

  test('leaves remote files where they are, and uses the public address', async () => {
    const { url } = await testServer({ publicUrl: 'https://tessera.test/app/', token: 'not needed here' });
    const { document, options } = scene(url, ['a'], { remote: true });
    const link = expect.stringContaining('https://tessera.test/app/#scene=');
    expect(await createLink(document, options)).toEqual({
      link,
      localOnly: false,
      uploadedBytes: 0,
      hosts: ['example.com'],
      withdrawable: false,
    });
  });

  test('holds the document up to 2,000 characters, and then its hash', async () => {
    const { url } = await testServer();
    const lengths = { scene: [], stored: [] };
    for (let count = 14; count < 30; count++) {
      const { document, options } = scene(url, numbered(count), { remote: true });
      const { link } = await createLink(document, options);
      lengths[/#(\w+)=/.exec(link)[1]].push(link.length);
      expect(await open(link)).toEqual(document);
    }
    expect(Math.max(...lengths.scene)).toBeGreaterThan(MAX_LINK_LENGTH - 100);
    expect(Math.max(...lengths.scene)).toBeLessThanOrEqual(2000);
    expect(lengths.stored).not.toEqual([]);
  });

  test('needs the right token where the store has one', async () => {
    const { url } = await testServer({ token: 'secret' });
    const { document, options } = scene(url, ['a']);
    for (const token of [undefined, 'wrong', 'sécret\u2026']) {
      await expect(createLink(document, { ...options, token })).rejects.toThrow(TokenError);
    }
    expect((await createLink(document, { ...options, token: ' secret\n' })).uploadedBytes).toBe(1);
  });

  test('names a file that is too large, before sending any', async () => {
    const { url } = await testServer({ maxBlobBytes: 2 });
    const { document, options } = scene(url, ['a', 'bbb']);
    await expect(createLink(document, options)).rejects.toThrow('1.stl: its 3 bytes are more than the 2');
    expect((await fetch(`${url}blobs/${sha256Of('a')}`)).status).toBe(404);
  });

  test('reports a file that has changed since it was hashed', async () => {
    const { document, options } = scene((await testServer()).url, ['a']);
    const blobByHash = () => new Blob(['b']);
    await expect(createLink(document, { ...options, blobByHash })).rejects.toThrow('refused 0.stl (HTTP 400)');
  });

  test('stops when cancelled', async () => {
    const { url } = await testServer();
    const { document, options } = scene(url, 'cdefghijb'.split(''));
    const controller = new AbortController();
    const sharing = createLink(document, {
      ...options,
      signal: controller.signal,
      onProgress: () => controller.abort(),
    });
    await expect(sharing).rejects.toMatchObject({ name: 'AbortError' });
    expect((await fetch(`${url}blobs/${sha256Of('b')}`)).status).toBe(404);
  });

  test('without a store, works for remote files however many, carries small local ones, and explains for large', async () => {
    const url = await staticHost();
    const remote = scene(url, numbered(60), { remote: true });
    expect(await open((await createLink(remote.document, remote.options)).link)).toEqual(remote.document);
    const small = scene(url, ['a', '', 'v 1 2 3\n'.repeat(50_000)]);
    const { link } = await createLink(small.document, small.options);
    const carried = await unpackFiles(parseFragment(new URL(link).hash).files);
    expect(await open(link)).toEqual(small.document);
    expect([...carried.keys()]).toEqual(
      Object.values(small.document.assets).flatMap(({ files }) => Object.values(files)),
    );
    expect(await carried.get(sha256Of('a')).text()).toBe('a');

    const local = scene(url, [randomBytes(50_000), 'a']);
    const refusal = createLink(local.document, local.options);
    await expect(refusal).rejects.toThrow(NoStoreError);
    await expect(refusal).rejects.toThrow(`no share store at ${url} to hold 0.stl`);
  });
});

describe('withdrawing a link', () => {
  const status = async (url, content) => (await fetch(`${url}blobs/${sha256Of(content)}`)).status;
  const share = async (url, contents, secret) => {
    const { document, options } = scene(url, contents);
    return (await createLink(document, { ...options, secret })).link;
  };

  test('closes it, and deletes the files that no other link names', async () => {
    const { url } = await testServer();
    await share(url, ['older'], undefined);
    const mine = await share(url, ['own', 'common', 'older', 'later'], 'my secret');
    const theirs = await share(url, ['common'], 'their secret');
    await share(url, ['later'], undefined);
    await expect(withdrawLink(mine, 'their secret')).rejects.toThrow('Only whoever made this link');
    await open(mine);

    await withdrawLink(mine, 'my secret');
    await expect(open(mine)).rejects.toThrow('has withdrawn it');
    expect(await Promise.all(['own', 'common', 'older', 'later'].map((name) => status(url, name)))).toEqual([
      404, 200, 200, 200,
    ]);
    await open(theirs);
    await withdrawLink(theirs, 'their secret');
    expect(await status(url, 'common')).toBe(404);
  });

  test('the same scene gives the same link, but never one that was withdrawn', async () => {
    const { url } = await testServer();
    for (const contents of [['a'], numbered(40)]) {
      const first = await share(url, contents, 'secret');
      expect(await share(url, contents, 'secret')).toBe(first);
      await withdrawLink(first, 'secret');
      await open(await share(url, contents, 'secret'));
      await expect(open(first)).rejects.toThrow('withdrawn');
    }
  });

  test.each(['fails', 'is cancelled'])('happens by itself if the upload %s, and the next try works', async (how) => {
    const { url } = await testServer();
    const { document, options } = scene(url, ['first', 'second']);
    const [cancelling, events] = [new AbortController(), []];
    const making = createLink(document, {
      ...options,
      secret: 'secret',
      signal: cancelling.signal,
      blobByHash: (hash) =>
        how === 'fails' && hash === sha256Of('second') ? new Blob(['other']) : options.blobByHash(hash),
      onProgress: () => how === 'is cancelled' && cancelling.abort(),
      onHeld: () => events.push('held'),
      onReleased: () => events.push('released'),
    });
    await expect(making).rejects.toThrow(how === 'fails' ? 'HTTP 400' : 'aborted');
    expect([events, await status(url, 'first')]).toEqual([['held', 'released'], 404]);
    await open(await share(url, ['first', 'second'], 'secret'));
  });

  test('says so of a link that the store has no part in', async () => {
    const { url } = await testServer();
    await expect(withdrawLink(url + v1.inline, 'secret')).rejects.toThrow('cannot be withdrawn');
    await expect(withdrawLink('no link', 'secret')).rejects.toThrow('not a link');
  });
});

describe('opening a link', () => {
  test.each([[[1, 0]], [[9, 0, 0, 0, 1]], [Array(4 * 10_001).fill(0)]])(
    'refuses carried files that do not add up: %#',
    async (bytes) => {
      await expect(unpackFiles(deflateSync(Buffer.from(bytes)))).rejects.toThrow('damaged');
    },
  );

  test('passes over a fragment that is not one', () => {
    expect(['', '#', '#top', '#a=b', '#scene=!', v1.stored].filter(isLinkFragment)).toEqual(['#scene=!', v1.stored]);
  });

  test('refuses one that is cut short, wherever it is cut', async () => {
    for (let length = '#scene='.length; length < v1.inline.length; length++) {
      await expect(read(v1.inline.slice(0, length))).rejects.toThrow('damaged or cut short');
    }
    await expect(read(v1.stored.slice(0, -1))).rejects.toThrow('damaged or cut short');
  });

  test('a changed character gives a refusal or the same scene, never another', async () => {
    const change = fc.tuple(
      fc.integer({ min: 7, max: v1.inline.length - 1 }),
      fc.string({ minLength: 1, maxLength: 1 }),
    );
    const property = fc.asyncProperty(change, async ([at, letter]) => {
      const result = await read(v1.inline.slice(0, at) + letter + v1.inline.slice(at + 1)).catch((error) => error);
      if (!(result instanceof LinkError)) expect(result).toEqual(migrated);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('refuses a newer version, and what breaks the schema', async () => {
    await expect(read(holding('{"version":99}'))).rejects.toThrow(NewerVersionError);
    const scripted = JSON.stringify(v1.document).replace('https://example.com', 'javascript:alert(1)//');
    for (const text of ['null', '[]', '{"version":1}', scripted]) {
      await expect(read(holding(text))).rejects.toThrow(DocumentError);
    }
  });

  test('stops inflating at the cap', async () => {
    const padded = (bytes) =>
      Buffer.concat([Buffer.from(JSON.stringify(v1.document)), Buffer.alloc(bytes, ' ')], bytes);
    expect(await read(holding(padded(MAX_INFLATED_BYTES)))).toEqual(migrated);
    await expect(read(holding(padded(MAX_INFLATED_BYTES + 1)))).rejects.toThrow('may hold 32 MiB');
  });

  test('tells a stored document that is absent from one that was altered', async () => {
    const { url, folder } = await testServer();
    await expect(read(v1.stored, url)).rejects.toThrow("does not have this link's scene");
    const body = Buffer.from(v1.storedBlobBase64, 'base64');
    const hash = sha256Of(body);
    await fetch(`${url}blobs/${hash}`, { method: 'PUT', body });
    await writeFile(join(folder, 'store', 'blobs', hash.slice(0, 2), hash), deflateSync('{}'));
    await expect(read(v1.stored, url)).rejects.toThrow('SHA-256 differs');
  });
});
