/**
 * The Content-Security-Policy of the app, which docs/reference/hosting.md gives for other hosts. Files open from any address, so
 * connections are free. It names no `frame-ancestors`, since any page may embed a scene.
 */
export const CONTENT_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  'connect-src * blob: data:',
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');
