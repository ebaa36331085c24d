/** A link that cannot be made or opened. The message is for the user. */
export class LinkError extends Error {
  override name = 'LinkError';
}

/** The scene needs a share store, and its address has none. */
export class NoStoreError extends LinkError {
  override name = 'NoStoreError';
}

/** The store wants a token, or another one. Ask for it, and try again. */
export class TokenError extends LinkError {
  override name = 'TokenError';
}

export const damagedLink = (): LinkError =>
  new LinkError('This link is damaged or cut short. Copy the whole of it again.');
