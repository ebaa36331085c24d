import { buffer } from 'node:stream/consumers';
import { formatCount } from '../../formats/limits.ts';
import { listHolds, removeUnlinked } from '../../server/blob-holds.ts';
import { isHash, isLinkId } from '../../server/bodies.ts';
import { takeInventory, type Inventory } from '../../server/inventory.ts';
import { isWithdrawn, recordedBlobs, withdraw } from '../../server/link-records.ts';
import { blobKey, exists, type StoreBackend } from '../../server/store-backend.ts';
import { MAX_INFLATED_BYTES } from '../../storage/links/deflate.ts';
import { isLinkFragment, parseFragment } from '../../storage/links/fragment.ts';
import { unpackDocument } from '../../storage/links/packed-document.ts';
import { parsePublished } from '../../storage/links/publish-link.ts';
import { defineCommand } from '../command.ts';
import { concerning, UsageError } from '../errors.ts';
import { openBackend, readStorePlace, STORE_OPTIONS } from '../options/store.ts';
import { note, print, printJson, table } from '../terminal.ts';

/** An address can be thousands of characters long. */
const SHOWN_LENGTH = 80;

export const command = defineCommand({
  summary: 'List the links in a share store that you run, or remove some. The server may be running.',
  usage: '[--remove ID|LINK|SHA256...]',
  example: 'tessera links --data ~/tessera-store',
  files: 'any',
  options: {
    ...STORE_OPTIONS,
    remove: { help: 'Withdraw the links with these ids or addresses, and delete the blobs with these hashes' },
    json: { help: 'Print {links, blobs}, or with --remove {removed}' },
  },

  async run(args) {
    const [first] = args.files;
    if (args.has('remove') && first === undefined)
      throw new UsageError("--remove needs a link's id or address, or a blob's hash");
    if (!args.has('remove') && first !== undefined) throw new UsageError(`unexpected argument "${shown(first)}"`);
    const place = readStorePlace(args);
    const backend = await openBackend(place, { mustExist: true });
    if (args.has('remove')) {
      const removed = await remove(backend, args.files);
      if (args.has('json')) printJson({ removed });
      return;
    }
    const inventory = await concerning(place.data, () => takeInventory(backend));
    if (args.has('json')) printJson(inventory);
    else print(describe(inventory));
  },
});

const shown = (name: string): string => (name.length > SHOWN_LENGTH ? `${name.slice(0, SHOWN_LENGTH)}...` : name);
const minuteOf = (date: Date): string => date.toISOString().slice(0, 16).replace('T', ' ');

function describe({ links, blobs }: Inventory): string {
  const linkRows = links.map(({ id, madeAt, files, bytes, complete }) => [
    id,
    minuteOf(madeAt),
    formatCount(files),
    formatCount(bytes),
    complete ? 'yes' : 'no',
  ]);
  const blobRows = blobs.map(({ sha256, storedAt, bytes }) => [sha256, minuteOf(storedAt), formatCount(bytes)]);
  const ofLinks =
    links.length > 0
      ? table([['Link', 'Made (UTC)', 'Files', 'Bytes', 'Complete'], ...linkRows])
      : 'The store has no links.';
  if (blobs.length === 0) return ofLinks;
  return `${ofLinks}\n\n${table([['Blob that no link holds', 'Stored (UTC)', 'Bytes'], ...blobRows])}`;
}

async function idOfAddress(backend: StoreBackend, address: string): Promise<string> {
  const fragment = address.slice(Math.max(0, address.indexOf('#')));
  if (!isLinkFragment(fragment)) throw new Error("it is neither a link's id or address, nor a blob's hash");
  const target = parseFragment(fragment);
  const readStored = async (key: string): Promise<Uint8Array<ArrayBuffer>> => {
    if (await exists(backend, key)) return buffer(await backend.read(key, { start: 0, end: MAX_INFLATED_BYTES - 1 }));
    throw new Error("the store does not have this link's scene; it may have been withdrawn");
  };
  const { ticket } = await unpackDocument(
    'packed' in target ? target.packed : await readStored(blobKey(target.sha256)),
  );
  if (!ticket)
    throw new Error('no store has a record of this link; any files of it are among the blobs that no link holds');
  return ticket.id;
}

/** The id of the link or the hash of the blob that `name` stands for, which must be in the store. */
async function identify(backend: StoreBackend, name: string): Promise<string> {
  const digits = name.toLowerCase();
  if (isHash(digits)) {
    if (!(await exists(backend, blobKey(digits)))) throw new Error('the store has no such blob');
    return digits;
  }
  const link = isLinkId(digits) ? digits : (parsePublished(name)?.id ?? (await idOfAddress(backend, name)));
  if ((await recordedBlobs(backend, link)) || (await isWithdrawn(backend, link))) return link;
  throw new Error('the store has no such link');
}

/** Checks every name before it removes anything. Returns the ids and the hashes. */
async function remove(backend: StoreBackend, names: readonly string[]): Promise<string[]> {
  const found = new Set<string>();
  for (const name of names) found.add(await concerning(shown(name), () => identify(backend, name)));
  const [links, hashes] = [[...found].filter(isLinkId), [...found].filter(isHash)];
  for (const hash of hashes) {
    const hold = (await listHolds(backend, hash)).find(({ holder }) => isLinkId(holder) && !found.has(holder));
    if (hold) throw new Error(`${hash}: the link ${hold.holder} holds this blob; remove that link first`);
  }

  for (const link of links) {
    await concerning(link, () => withdraw(backend, link));
    note(`Withdrew the link ${link}.`);
  }
  for (const hash of hashes) {
    if (!(await concerning(hash, () => removeUnlinked(backend, hash))))
      throw new Error(`${hash}: a new link holds this blob`);
    note(`Deleted the blob ${hash}.`);
  }
  return [...links, ...hashes];
}
