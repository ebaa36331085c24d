/** The address of the file itself, given that of a page about it on GitHub, Dropbox or Hugging Face. */
export function rawUrl(address: URL): URL {
  const [host, path] = [address.hostname.replace(/^www\./, ''), address.pathname];
  const onGitHub = host === 'github.com' && /^(\/[^/]+\/[^/]+)\/(?:blob|raw)(\/.+)/.exec(path);
  if (onGitHub) return new URL(`https://raw.githubusercontent.com${onGitHub[1]}${onGitHub[2]}`);
  // The media host has only the files in Git LFS, which a model's side files need not be. The raw host leads to both kinds.
  if (host === 'media.githubusercontent.com' && path.startsWith('/media/') && !address.search)
    return new URL(`https://raw.githubusercontent.com${path.slice('/media'.length)}`);

  if (host === 'dropbox.com' && /^\/(s|scl\/fi)\//.test(path)) {
    // Dropbox's own redirect to this host bears no CORS header. The query holds the key to the file.
    const raw = new URL(`https://dl.dropboxusercontent.com${path}${address.search}`);
    for (const name of ['dl', 'raw']) raw.searchParams.delete(name);
    return raw;
  }

  const onHuggingFace =
    ['huggingface.co', 'hf.co'].includes(host) && /^((?:\/datasets|\/spaces)?\/[^/]+\/[^/]+)\/blob(\/.+)/.exec(path);
  return onHuggingFace ? new URL(`https://huggingface.co${onHuggingFace[1]}/resolve${onHuggingFace[2]}`) : address;
}
