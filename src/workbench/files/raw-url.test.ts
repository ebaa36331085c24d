import { expect, test } from 'vitest';
import { rawUrl } from './raw-url.ts';

test.each([
  [
    'https://github.com/o/r/blob/main/a/b%20c.glb?raw=true#L1',
    'https://raw.githubusercontent.com/o/r/main/a/b%20c.glb',
  ],
  ['https://www.github.com/o/r/raw/refs/heads/v1/a.obj', 'https://raw.githubusercontent.com/o/r/refs/heads/v1/a.obj'],
  ['https://media.githubusercontent.com/media/o/r/main/a.obj', 'https://raw.githubusercontent.com/o/r/main/a.obj'],
  ['https://www.dropbox.com/scl/fi/x/a.ply?rlkey=k&dl=0', 'https://dl.dropboxusercontent.com/scl/fi/x/a.ply?rlkey=k'],
  ['https://www.dropbox.com/s/x/a.ply?dl=1', 'https://dl.dropboxusercontent.com/s/x/a.ply'],
  ['https://huggingface.co/o/r/blob/main/a.sog', 'https://huggingface.co/o/r/resolve/main/a.sog'],
  ['https://hf.co/datasets/o/r/blob/main/blob/a.sog', 'https://huggingface.co/datasets/o/r/resolve/main/blob/a.sog'],
])('%s is read from %s', (page, file) => expect(rawUrl(new URL(page)).href).toBe(file));

test.each([
  'https://github.com/o/r/releases/download/v1/a.ply',
  'https://github.com.example.com/o/r/blob/main/a.ply',
  'https://huggingface.co/o/r/resolve/main/a.ply?download=true',
])('%s stays as it is', (url) => expect(rawUrl(new URL(url)).href).toBe(url));
