// `npm start` and `npm run bench`: sets the checkout up, then runs a command of `tessera` with the arguments given.
import { ensureBrowser } from './ensure-browser.js';
import { ensurePackages } from './ensure-packages.js';
import { build } from './run.js';

ensurePackages();
// Serving goes ahead without a browser, since the user's may be on another machine. Other commands exit with 3.
ensureBrowser();
build();
await import('../bin/tessera.js');
