import { z } from 'zod';
import { LinkError, TokenError } from './errors.ts';
import { putBlob, type Answer } from './put-blob.ts';

const HASHES_PER_REQUEST = 10_000;
const PATIENCE_MS = 60_000;

const descriptionSchema = z.object({
  version: z.number(),
  needsToken: z.boolean(),
  maxBlobBytes: z.number(),
  publicUrl: z.url({ protocol: /^https?$/ }).optional(),
  withdraws: z.boolean().optional(),
  publishes: z.boolean().optional(),
});

export type StoreDescription = z.infer<typeof descriptionSchema>;

export interface StoreAccess {
  readonly token?: string;
  readonly signal?: AbortSignal;
}

/** A share store lies beside the app that it serves. */
export function blobUrl(appUrl: string, sha256: string): URL {
  return new URL(`blobs/${sha256}`, appUrl);
}

/** Only the store's own word counts. Where it cannot be asked, the link's files cannot be had from it either. */
export async function isWithdrawn(appUrl: string, link: string, signal?: AbortSignal): Promise<boolean> {
  const answer: unknown = await fetch(new URL(`links/${link}`, appUrl), { signal })
    .then((response) => response.json())
    .catch(() => signal?.throwIfAborted());
  return z.object({ withdrawn: z.literal(true) }).safeParse(answer).success;
}

/** The writing side of a share store. */
export class StoreClient {
  readonly description: StoreDescription;
  private readonly appUrl: string;
  private readonly access: StoreAccess;

  private constructor(appUrl: string, description: StoreDescription, access: StoreAccess) {
    this.appUrl = appUrl;
    this.description = description;
    this.access = access;
  }

  /** Undefined where the app is served without a store, as by a static host. */
  static async connect(appUrl: string, access: StoreAccess = {}): Promise<StoreClient | undefined> {
    const { signal } = access;
    const response = await reaching(appUrl, signal, () => fetch(new URL('store.json', appUrl), { signal }));
    if (response.status >= 500 || response.status === 429)
      throw new LinkError(`The server at ${appUrl} failed (HTTP ${response.status}).`);
    const description = descriptionSchema.safeParse(await response.json().catch(() => undefined));
    signal?.throwIfAborted();
    return description.success ? new StoreClient(appUrl, description.data, access) : undefined;
  }

  /** Those of `hashes` that the store does not have. It keeps the others for good. */
  async missing(hashes: readonly string[]): Promise<Set<string>> {
    const missing = new Set<string>();
    for (let first = 0; first < hashes.length; first += HASHES_PER_REQUEST) {
      const body = hashes.slice(first, first + HASHES_PER_REQUEST).join('\n');
      const answer = await this.send('blobs/missing', { method: 'POST', body, headers: this.authorization() });
      for (const hash of this.hashesIn(answer)) missing.add(hash);
    }
    return missing;
  }

  /** As `missing`, but they are kept only until the link is withdrawn. Undefined if it has been. */
  async hold(link: string, key: string, hashes: readonly string[]): Promise<Set<string> | undefined> {
    const headers = { ...this.authorization(), 'tessera-link-key': key };
    const answer = await this.send(`links/${link}`, { method: 'PUT', body: hashes.join('\n'), headers });
    return answer.status === 410 ? undefined : new Set(this.hashesIn(answer));
  }

  /** Has a link show a scene whose blobs it holds. See the store's routes in docs/reference/hosting.md. */
  async publish(link: string, key: string, scene: object): Promise<{ expiresAt?: number }> {
    const headers = { ...this.authorization(), 'tessera-link-key': key };
    // It is not cancelled half way, since nobody could then tell what the link shows.
    const request = { method: 'PUT', body: JSON.stringify(scene), headers, signal: AbortSignal.timeout(PATIENCE_MS) };
    const answer = await this.send(`scenes/${link}/scene.json`, request);
    this.requireSuccess(answer, 'the scene');
    return z.object({ expiresAt: z.number().optional() }).parse(JSON.parse(answer.text));
  }

  /** Frees the files of an update that will not be published. Like `withdraw`, it works once the signal is aborted. */
  async dropUpdate(link: string, key: string): Promise<void> {
    const headers = { ...this.authorization(), 'tessera-link-key': key };
    await this.send(`scenes/${link}/update`, { method: 'DELETE', headers, signal: AbortSignal.timeout(PATIENCE_MS) });
  }

  /** It also works once the client's signal is aborted, since a cancelled upload is followed by a withdrawal. */
  async withdraw(link: string, key: string): Promise<void> {
    const request = { method: 'DELETE', headers: { 'tessera-link-key': key } };
    const answer = await this.send(`links/${link}`, {
      ...request,
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    this.requireSuccess(answer, 'to withdraw the link');
  }

  /** `name` is for messages. `link` is the one that holds the blob. */
  async put(
    sha256: string,
    blob: Blob,
    { name, link, onSent }: { name: string; link?: string; onSent?: (bytes: number) => void },
  ): Promise<void> {
    const { signal } = this.access;
    const options = { headers: { ...this.authorization(), ...(link && { 'tessera-link': link }) }, signal, onSent };
    const answer = await reaching(this.appUrl, signal, () => putBlob(blobUrl(this.appUrl, sha256), blob, options));
    this.requireSuccess(answer, name);
  }

  private send(path: string, request: RequestInit): Promise<Answer> {
    const signal = request.signal ?? this.access.signal;
    return reaching(this.appUrl, signal, async () => {
      const response = await fetch(new URL(path, this.appUrl), { ...request, signal });
      return { status: response.status, text: await response.text() };
    });
  }

  private hashesIn(answer: Answer): string[] {
    this.requireSuccess(answer, 'the upload');
    return answer.text.split('\n').filter(Boolean);
  }

  private authorization(): Record<string, string> {
    if (!this.description.needsToken) return {};
    const token = this.access.token?.trim();
    if (!token) throw new TokenError(`The share store at ${this.appUrl} needs a token for uploads.`);
    if (!/^[ -~]+$/.test(token)) throw this.wrongToken();
    return { authorization: `Bearer ${token}` };
  }

  private wrongToken(): TokenError {
    return new TokenError(`The share store at ${this.appUrl} does not accept this token.`);
  }

  private requireSuccess({ status, text }: Answer, what: string): void {
    if (status === 401) throw this.wrongToken();
    if (status >= 200 && status < 300) return;
    // A proxy in front of the store answers with a whole page.
    const reason = text.startsWith('<') ? '' : ` ${text.trim().slice(0, 200)}`;
    throw new LinkError(`The share store at ${this.appUrl} refused ${what} (HTTP ${status}).${reason}`);
  }
}

async function reaching<T>(appUrl: string, signal: AbortSignal | undefined, request: () => Promise<T>): Promise<T> {
  try {
    return await request();
  } catch (error) {
    signal?.throwIfAborted();
    // Node says only "fetch failed", and keeps the reason in the cause.
    const { message, cause } = error as Error;
    const reason = (cause instanceof Error && cause.message) || message;
    throw new LinkError(`The server at ${appUrl} cannot be reached (${reason}).`, { cause: error });
  }
}
