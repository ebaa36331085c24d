// Before `npm pack`: the tarball gets a fresh build, also from a checkout that has never been set up.
import { ensurePackages } from './ensure-packages.js';
import { build } from './run.js';

ensurePackages();
build();
