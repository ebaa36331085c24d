import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import {
  paginateListObjectsV2,
  S3,
  S3ServiceException,
  type CompletedPart,
  type S3ClientConfig,
} from '@aws-sdk/client-s3';
import type { ByteRange } from './send-content.ts';
import {
  checkLayout,
  LAYOUT_KEY,
  LAYOUT_TEXT,
  MIN_CHARGE_BYTES,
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
  static async open(options: S3Options): Promise<S3Backend> {
    const backend = new S3Backend(options);
    // A listing tells why it is refused; the answer to a HEAD has no body to say so.
    await backend.#s3.listObjectsV2({ Bucket: options.bucket, Prefix: options.prefix, MaxKeys: 1 });
    if ((await backend.size(LAYOUT_KEY)) === undefined) await backend.write(LAYOUT_KEY, LAYOUT_TEXT);
    else checkLayout(await text(await backend.read(LAYOUT_KEY)));
    return backend;
  }

  async size(key: string): Promise<number | undefined> {
    try {
      return (await this.#s3.headObject(this.#at(key))).ContentLength;
    } catch (error) {
      if (error instanceof S3ServiceException && error.$metadata.httpStatusCode === 404) return undefined;
      throw error;
    }
  }

  async read(key: string, range?: ByteRange): Promise<Readable> {
    const { Body } = await this.#s3.getObject({
      ...this.#at(key),
      Range: range && `bytes=${range.start}-${range.end}`,
    });
    return Body as Readable;
  }

  async write(key: string, content: string | AsyncIterable<Uint8Array>): Promise<void> {
    const [s3, at] = [this.#s3, this.#at(key)];
    const putWhole = async (Body: Buffer): Promise<void> => {
      await s3.putObject({ ...at, Body });
    };
    if (typeof content === 'string') return putWhole(Buffer.from(content));

    let UploadId: string | undefined;
    const Parts: CompletedPart[] = [];
    try {
      for await (const { bytes, last } of inParts(content)) {
        if (last && UploadId === undefined) return await putWhole(bytes);
        UploadId ??= (await s3.createMultipartUpload(at)).UploadId;
        const PartNumber = Parts.length + 1;
        const { ETag } = await s3.uploadPart({ ...at, UploadId, PartNumber, Body: bytes });
        Parts.push({ PartNumber, ETag });
      }
      await s3.completeMultipartUpload({ ...at, UploadId, MultipartUpload: { Parts } });
    } catch (error) {
      // Parts that stay behind are never served, and the first failure is the one worth telling.
      if (UploadId !== undefined) await s3.abortMultipartUpload({ ...at, UploadId }).catch(() => undefined);
      throw error;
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

  async *#objects(keyPrefix: string): AsyncGenerator<StoredObject & { readonly bytes: number }> {
    const { Bucket, Key: Prefix } = this.#at(keyPrefix);
    for await (const { Contents = [] } of paginateListObjectsV2({ client: this.#s3 }, { Bucket, Prefix })) {
      for (const { Key = '', Size = 0, LastModified } of Contents) {
        yield { key: Key.slice(this.#options.prefix.length), bytes: Size, modifiedMs: LastModified?.getTime() ?? 0 };
      }
    }
  }

  #at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.#options.bucket, Key: this.#options.prefix + key };
  }
}
