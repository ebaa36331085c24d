import { expect, test } from 'vitest';
import { publicAddress } from './public-address.ts';

const FILE = 'https://host.example/scans/a.ply';

test.each(['', '?raw=true', '?dl=1&v=2.1'])(
  'an address that ends in "%s" is passed on, without its fragment',
  (query) => {
    expect(publicAddress(`${FILE}${query}#access_token=1`)).toBe(FILE + query);
  },
);

test.each([
  `${FILE}?token=a`,
  `${FILE}?raw=1&rlkey=a`,
  `${FILE}?a1b2`,
  `${FILE}?v=a1b2`,
  `${FILE};jsessionid=a`,
  FILE.replace('//', '//ann:a@'),
])('%s is not passed on', (address) => expect(publicAddress(address)).toBeUndefined());
