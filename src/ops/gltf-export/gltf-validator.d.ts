declare module 'gltf-validator' {
  export function validateBytes(
    bytes: Uint8Array,
    options?: object,
  ): Promise<{ issues: { messages: { code: string; severity: number }[] } }>;
}
