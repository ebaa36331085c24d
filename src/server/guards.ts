import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIP, isIPv4 } from 'node:net';
import { HttpError } from './http-error.ts';

/** An IPv6 address as a URL writes it, without its brackets. */
export const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');

export function isLoopback(host: string): boolean {
  const name = withoutBrackets(host)
    .toLowerCase()
    .replace(/^::ffff:/, '');
  return name === '::1' || /(^|\.)localhost\.?$/.test(name) || (isIPv4(name) && name.startsWith('127.'));
}

function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/**
 * Against DNS rebinding: a web page can point its own name at 127.0.0.1, and so pass for our origin. It cannot change
 * the name in `Host`, so a server on loopback answers only to names that nobody else controls.
 */
export function requireKnownHost(request: IncomingMessage, publicUrl: string | undefined): void {
  const name = parseUrl(`http://${request.headers.host ?? ''}`)?.hostname ?? '';
  if (isLoopback(name) || isIP(withoutBrackets(name)) || (publicUrl && name === new URL(publicUrl).hostname)) return;
  throw new HttpError(403, 'This server does not answer to that host name. Behind a proxy, give it --public-url.');
}

/** Browsers name the page behind every write. Other clients send no `Origin`. */
export function requireOwnOrigin(request: IncomingMessage, publicUrl: string | undefined): void {
  const { origin, host } = request.headers;
  if (origin === undefined || (publicUrl && origin === new URL(publicUrl).origin)) return;
  if (host !== undefined && parseUrl(origin)?.host === host.toLowerCase()) return;
  throw new HttpError(403, 'Pages of other origins may not write to this store.');
}

/** A proxy on this machine adds its client to the end of X-Forwarded-For. From anyone else the header proves nothing. */
export function clientAddress({ socket, headers }: IncomingMessage): string {
  const peer = socket.remoteAddress ?? '';
  return (isLoopback(peer) && headers['x-forwarded-for']?.toString().split(',').at(-1)?.trim()) || peer;
}

/** Whether it comes from another machine, directly or through a proxy. */
export const isFromAfar = (request: IncomingMessage): boolean => !isLoopback(clientAddress(request));

/** A proxy's word for its own HTTPS is taken. */
export function isHttps(request: IncomingMessage, publicUrl: string | undefined): boolean {
  const proxied = request.headers['x-forwarded-proto']?.toString().split(',')[0].trim().toLowerCase();
  return proxied === undefined
    ? 'encrypted' in request.socket || !!publicUrl?.startsWith('https:')
    : proxied === 'https';
}

/** Tokens and keys must not cross a network in the clear. */
export function requireHttps(request: IncomingMessage, publicUrl: string | undefined): void {
  if (isHttps(request, publicUrl) || !isFromAfar(request)) return;
  throw new HttpError(403, 'Other machines may write to this store only over HTTPS: --cert and --key, or a proxy.');
}

export function requireToken(request: IncomingMessage, token: string): void {
  const given = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
  // Digests are equally long, so the comparison's time says nothing about the token.
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  if (timingSafeEqual(digest(given), digest(token))) return;
  throw new HttpError(401, 'Uploads to this store need its token.', { 'www-authenticate': 'Bearer' });
}
