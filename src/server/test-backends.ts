import { randomUUID } from 'node:crypto';
import { S3 } from '@aws-sdk/client-s3';
import { expect } from 'vitest';
import { FolderBackend } from './folder-backend.ts';
import { S3Backend, type S3Options } from './s3-backend.ts';
import type { StoreBackend } from './store-backend.ts';
import { testFolder } from './test-server.ts';

/** An S3-compatible server that knows this key, as `.ci/run` starts one. */
export const endpoint = process.env.TESSERA_TEST_S3;
export const credentials = { accessKeyId: 'tessera', secretAccessKey: 'tessera-tests' };
export const BUCKET = 'tessera-tests';
export const s3 = (): S3 => new S3({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true });

export async function s3Options(): Promise<S3Options> {
  await s3()
    .createBucket({ Bucket: BUCKET })
    .catch((error: Error) => expect(error.name).toMatch(/^BucketAlready/));
  return { endpoint, credentials, bucket: BUCKET, prefix: `${randomUUID()}/` };
}

/** Each gives a way to open one new store, as often as wanted. */
export const KINDS: Record<string, () => Promise<() => Promise<StoreBackend>>> = {
  folder: async () => FolderBackend.open.bind(undefined, await testFolder()),
  s3: async () => S3Backend.open.bind(undefined, await s3Options()),
};
