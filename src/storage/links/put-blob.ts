export interface PutOptions {
  readonly headers: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
  readonly onSent?: (bytes: number) => void;
}

export interface Answer {
  readonly status: number;
  readonly text: string;
}

/** Streams a blob to `url`. In browsers only XMLHttpRequest reports an upload's progress; Node has only `fetch`. */
export async function putBlob(url: URL, blob: Blob, { headers, signal, onSent }: PutOptions): Promise<Answer> {
  signal?.throwIfAborted();
  if (typeof XMLHttpRequest === 'undefined') {
    // To follow a redirect, Node would keep a copy of the whole body.
    const response = await fetch(url, { method: 'PUT', body: blob, headers, signal, redirect: 'error', window: null });
    return { status: response.status, text: await response.text() };
  }

  const request = new XMLHttpRequest();
  const abort = (): void => request.abort();
  signal?.addEventListener('abort', abort);
  request.open('PUT', url);
  for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
  request.upload.addEventListener('progress', ({ loaded }) => onSent?.(loaded));
  await new Promise((resolve) => {
    request.addEventListener('loadend', resolve);
    request.send(blob);
  });
  signal?.removeEventListener('abort', abort);
  signal?.throwIfAborted();
  if (request.status === 0) throw new TypeError('the connection broke, or the file has changed on disk');
  return { status: request.status, text: request.responseText };
}
