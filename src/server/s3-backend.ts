import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import {
  paginateListObjectsV2,
  paginateListParts,
  S3,
  S3ServiceException,
  type CompletedPart,
  type S3ClientConfig,
} from '@aws-sdk/client-s3';
import { withHeartbeat } from './heartbeat.ts';
import { INCOMING, isAbandoned, UNNAMED_STILL_FOR_MS, withPartialKey } from './partial-uploads.ts';
import type { ByteRange } from './send-content.ts';
import {
  checkLayout,
  LAYOUT_KEY,
  LAYOUT_TEXT,
  MIN_CHARGE_BYTES,
  type OpenOptions,
  type StoreBackend,
  type StoredObject,
} from './store-backend.ts';

/** S3 takes up to 10,000 parts, each but the last of 5 MiB or more. An upload holds one part in memory. */
const PART_BYTES = 8 * 2 ** 20;

export interface S3Options extends Pick<S3ClientConfig, 'credentials'> {
  readonly bucket: string;
  /** Empty, or ending in a slash. */
  readonly prefix: string;
  /** Of a store other than Amazon's. */
  readonly endpoint?: string;
}

/** What `incoming/` holds for each multipart upload, since a bucket does not tell whose an upload is. */
interface UploadNote {
  readonly version: 1;
  readonly key: string;
  readonly uploadId: string | undefined;
}

function ignoreMissing(error: unknown): undefined {
  if (error instanceof S3ServiceException && error.$metadata.httpStatusCode === 404) return undefined;
  throw error;
}

/** Whole parts, then a last one that may be short or empty. Each is overwritten by the next. */
async function* inParts(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<{ bytes: Buffer; last: boolean }> {
  // The system gives it pages only as they are written, so a small upload costs little.
  const part = Buffer.allocUnsafeSlow(PART_BYTES);
  let filled = 0;
  for await (const chunk of chunks) {
    for (let taken = 0; taken < chunk.length;) {
      if (filled === PART_BYTES) {
        yield { bytes: part, last: false };
        filled = 0;
      }
      const piece = chunk.subarray(taken, taken + PART_BYTES - filled);
      part.set(piece, filled);
      filled += piece.length;
      taken += piece.length;
    }
  }
  yield { bytes: part.subarray(0, filled), last: true };
}

/** Keeps each object in a bucket, which several servers may share. An object appears only when its last part is in. */
export class S3Backend implements StoreBackend {
  readonly #s3: S3;
  readonly #options: S3Options;

  private constructor(options: S3Options) {
    const { endpoint, credentials } = options;
    this.#options = options;
    this.#s3 = new S3({
      endpoint,
      credentials,
      region: process.env.AWS_REGION || 'us-east-1',
      followRegionRedirects: true,
      forcePathStyle: endpoint !== undefined,
      // Many compatible stores lack the newer checksums, and every blob is checked by its SHA-256 anyway.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      // A download holds its socket for as long as the client reads, so a limit would let slow readers stall the rest.
      requestHandler: {
        connectionTimeout: 10_000,
        httpAgent: { maxSockets: Infinity },
        httpsAgent: { maxSockets: Infinity },
      },
    });
  }

  /** The bucket must exist. One laid out by a newer version is refused and left alone. */
  static async open(options: S3Options, openOptions?: OpenOptions): Promise<S3Backend> {
    const backend = new S3Backend(options);
    // A listing tells why it is refused; the answer to a HEAD has no body to say so.
    await backend.#s3.listObjectsV2({ Bucket: options.bucket, Prefix: options.prefix, MaxKeys: 1 });
    const layout = await backend.#text(LAYOUT_KEY);
    checkLayout(layout, openOptions);
    if (layout === undefined) await backend.write(LAYOUT_KEY, LAYOUT_TEXT);
    return backend;
  }

  async size(key: string): Promise<number | undefined> {
    return (await this.#s3.headObject(this.#at(key)).catch(ignoreMissing))?.ContentLength;
  }

  async read(key: string, range?: ByteRange): Promise<Readable> {
    const { Body } = await this.#s3.getObject({
      ...this.#at(key),
      Range: range && `bytes=${range.start}-${range.end}`,
    });
    return Body as Readable;
  }

  async write(key: string, content: string | AsyncIterable<Uint8Array>): Promise<void> {
    const putWhole = async (Body: Buffer): Promise<void> => {
      await this.#s3.putObject({ ...this.#at(key), Body });
    };
    if (typeof content === 'string') return putWhole(Buffer.from(content));

    const parts = inParts(content);
    try {
      const { value: first } = await parts.next();
      if (first.last) return await putWhole(first.bytes);
      await this.#multipart(key, async (send) => {
        await send(first.bytes);
        for await (const { bytes } of parts) await send(bytes);
      });
    } finally {
      await parts.return(undefined);
    }
  }

  /** Makes an object of the parts that `sendParts` sends, unless that throws. */
  #multipart(key: string, sendParts: (send: (part: Buffer) => Promise<void>) => Promise<void>): Promise<void> {
    return withPartialKey(async (noteKey) => {
      const { UploadId } = await this.#s3.createMultipartUpload(this.#at(key));
      const upload = { ...this.#at(key), UploadId };
      const note: UploadNote = { version: 1, key, uploadId: UploadId };
      const writeNote = (): Promise<void> => this.write(noteKey, JSON.stringify(note));
      const Parts: CompletedPart[] = [];
      try {
        await writeNote();
        await withHeartbeat(writeNote, async () => {
          await sendParts(async (Body) => {
            const PartNumber = Parts.length + 1;
            Parts.push({ PartNumber, ETag: (await this.#s3.uploadPart({ ...upload, PartNumber, Body })).ETag });
          });
          await this.#s3.completeMultipartUpload({ ...upload, MultipartUpload: { Parts } });
        });
      } catch (error) {
        // The first failure is the one worth telling. If this fails too, the note stays for a later sweep.
        await this.#abort(noteKey, note).catch(() => undefined);
        throw error;
      }
      await this.remove(noteKey);
    });
  }

  async #abort(noteKey: string, { key, uploadId }: UploadNote): Promise<void> {
    await this.#s3.abortMultipartUpload({ ...this.#at(key), UploadId: uploadId }).catch(ignoreMissing);
    await this.remove(noteKey);
  }

  async removeAbandonedUploads(isThorough: boolean): Promise<void> {
    const living = new Set<string | undefined>();
    for (const object of await this.list(INCOMING)) {
      const json = object.key.endsWith('.part') ? await this.#text(object.key) : undefined;
      if (json === undefined) continue;
      const note = JSON.parse(json) as UploadNote;
      if (isAbandoned(object)) await this.#abort(object.key, note);
      else living.add(note.uploadId);
    }
    if (isThorough) await this.#abortStillUploads(living);
  }

  /** Finds uploads that have no note. Any beyond the listing's first page wait for the next sweep. */
  async #abortStillUploads(living: ReadonlySet<string | undefined>): Promise<void> {
    const { Bucket, Key: Prefix } = this.#at('blobs/');
    const { Uploads = [] } = await this.#s3.listMultipartUploads({ Bucket, Prefix });
    for (const { Key, UploadId, Initiated } of Uploads.filter((upload) => !living.has(upload.UploadId))) {
      const upload = { Bucket, Key, UploadId };
      const abortIfStill = async (): Promise<void> => {
        const times = [Initiated];
        for await (const { Parts = [] } of paginateListParts({ client: this.#s3 }, { ...upload })) {
          times.push(...Parts.map(({ LastModified }) => LastModified));
        }
        // Some stores do not tell when an upload began, and one without parts may have begun just now.
        const agesMs = times.flatMap((time) => (time ? Date.now() - time.getTime() : []));
        if (agesMs.length > 0 && Math.min(...agesMs) > UNNAMED_STILL_FOR_MS)
          await this.#s3.abortMultipartUpload(upload);
      };
      await abortIfStill().catch(ignoreMissing);
    }
  }

  async remove(key: string): Promise<void> {
    await this.#s3.deleteObject(this.#at(key));
  }

  async list(prefix: string): Promise<StoredObject[]> {
    const found: StoredObject[] = [];
    for await (const object of this.#objects(prefix)) found.push(object);
    return found;
  }

  async totalBytes(): Promise<number> {
    let total = 0;
    for await (const { bytes } of this.#objects('')) total += Math.max(bytes, MIN_CHARGE_BYTES);
    return total;
  }

  async *#objects(keyPrefix: string): AsyncGenerator<StoredObject> {
    const { Bucket, Key: Prefix } = this.#at(keyPrefix);
    for await (const { Contents = [] } of paginateListObjectsV2({ client: this.#s3 }, { Bucket, Prefix })) {
      for (const { Key = '', Size = 0, LastModified } of Contents) {
        yield { key: Key.slice(this.#options.prefix.length), bytes: Size, modifiedMs: LastModified?.getTime() ?? 0 };
      }
    }
  }

  /** Undefined for an object that is not here. */
  async #text(key: string): Promise<string | undefined> {
    const body = await this.read(key).catch(ignoreMissing);
    return body && text(body);
  }

  #at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.#options.bucket, Key: this.#options.prefix + key };
  }
}
