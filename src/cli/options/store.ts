import { FolderBackend } from '../../server/folder-backend.ts';
import type { OpenOptions, StoreBackend } from '../../server/store-backend.ts';
import type { Arguments } from '../arguments.ts';
import { concerning, UsageError } from '../errors.ts';

const DEFAULT_DATA = '.tessera';
const S3_ADDRESS = /^s3:\/\/([^/]+)\/*(.*?)\/*$/;

/** Of the commands that work on a share store's own files. */
export const STORE_OPTIONS = {
  data: { value: 'DIR', help: `Folder of the share store, or s3://BUCKET/PREFIX (default ${DEFAULT_DATA})` },
  's3-endpoint': { value: 'URL', help: "Address of an S3-compatible store other than Amazon's" },
};

export interface StorePlace {
  /** As the user typed it. */
  readonly data: string;
  readonly endpoint: string | undefined;
}

export function readStorePlace(args: Arguments<keyof typeof STORE_OPTIONS>): StorePlace {
  const [data, endpoint] = [args.text('data') ?? DEFAULT_DATA, args.baseUrl('s3-endpoint')];
  if (endpoint && !S3_ADDRESS.test(data)) throw new UsageError('--s3-endpoint needs --data s3://BUCKET');
  return { data, endpoint };
}

export function openBackend({ data, endpoint }: StorePlace, options?: OpenOptions): Promise<StoreBackend> {
  return concerning<StoreBackend>(data, async () => {
    const [, bucket, prefix] = S3_ADDRESS.exec(data) ?? [];
    if (!bucket) return FolderBackend.open(data, options);
    // The notice is about later releases of the client, and this one is pinned.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
    const { S3Backend } = await import('../../server/s3-backend.ts');
    return S3Backend.open({ bucket, prefix: prefix && `${prefix}/`, endpoint }, options);
  });
}
