/**
 * The bytes of a WebAssembly module that a package ships. A build fetches its own copy, whose address `bundled` gives,
 * since users do not install the package. Source that runs in Node, as in tests, reads the package's.
 */
export async function loadWasm(specifier: string, bundled: () => Promise<{ default: string }>): Promise<ArrayBuffer> {
  // Asked for at run time, since a bundler for browsers would stumble over an import of Node's modules.
  const node = globalThis.process as NodeJS.Process | undefined;
  if (node?.getBuiltinModule && !import.meta.env?.PROD) {
    const path = node
      .getBuiltinModule('node:module')
      .createRequire(import.meta.url)
      .resolve(specifier);
    return new Uint8Array(await node.getBuiltinModule('node:fs/promises').readFile(path)).buffer;
  }
  const response = await fetch((await bundled()).default);
  if (!response.ok) throw new Error(`its decoder could not be fetched: status ${response.status}`);
  return response.arrayBuffer();
}

/** Runs `load` once, or again after a failure, such as a dropped connection. */
export function loadOnce<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () =>
    (loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    }));
}
