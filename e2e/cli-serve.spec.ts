import { expect, test } from '@playwright/test';

test('serves the app and the store on one origin', async ({ request }) => {
  expect(await (await request.get('/')).text()).toContain('<title>Tessera');
  expect(await (await request.get('/store.json')).json()).toMatchObject({ version: 1, needsToken: false });
});
