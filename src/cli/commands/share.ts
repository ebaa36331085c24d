import { createHash } from 'node:crypto';
import * as bounds from '../../geometry/maths/bounds.ts';
import { framingBounds } from '../../geometry/models/model.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { cleanAsset } from '../../ops/publish/clean-asset.ts';
import {
  DEFAULT_POSE,
  DOCUMENT_VERSION,
  EMPTY_SCENE,
  IDENTITY_TRANSFORM,
  type AssetId,
  type Manifest,
  type SceneNode,
} from '../../scene/document.ts';
import { parseDocument } from '../../scene/parse.ts';
import { STANDING_ROTATIONS } from '../../scene/placement.ts';
import { roughBounds } from '../../scene/rough-bounds.ts';
import { worldFromModel } from '../../scene/transform.ts';
import { poseFraming } from '../../scene/view-camera.ts';
import { createLink } from '../../storage/links/create-link.ts';
import { viewOnlyLink } from '../../storage/links/fragment.ts';
import { defineCommand } from '../command.ts';
import { causeOf, concerning, UsageError } from '../errors.ts';
import { findInputs, readModel } from '../inputs.ts';
import { makerSecret } from '../maker-secret.ts';
import { tokenFrom } from '../options/token.ts';
import { note, print, progress, progressShare, warn } from '../terminal.ts';

/** The link's viewport is not known. What fits a square fits every wider one. */
const FRAMING_ASPECT = 1;

export const command = defineCommand({
  summary: 'Upload files to a share store, and print a link to them as one scene.',
  usage: 'FILE... --server URL',
  example: 'tessera share skull.sog bust.obj --server https://tessera.example.com --upright',
  files: 'several',
  options: {
    server: { value: 'URL', help: 'Where "tessera serve" runs' },
    token: { value: 'T', help: "The store's upload token (default: TESSERA_TOKEN)" },
    'view-only': { help: 'Show the scene without the tools that edit it' },
    upright: { help: "Turn each format's up axis to +Y, as a drop on the page does" },
  },

  async run(args) {
    const appUrl = args.baseUrl('server');
    if (appUrl === undefined) throw new UsageError('--server is required');
    const token = tokenFrom(args);

    const blobs = new Map<string, Blob>();
    const assets: Record<AssetId, Manifest> = {};
    const nodes: SceneNode[] = [];
    let box = bounds.EMPTY;
    for (const input of await findInputs(args.files)) {
      for (const asset of input.assets) {
        // Reading it gives the camera its bounds, and keeps a damaged file from being sent to anyone.
        const model = await readModel(input, asset);
        warn(asset.name, ...model.warnings);
        const rotation = STANDING_ROTATIONS[args.has('upright') ? model.upAxis : '+y'];
        const transform = { ...IDENTITY_TRANSFORM, rotation };
        // Ids by position, so that the same files give the same link.
        const id = String(nodes.length);
        const { files, omissions } = await cleanAsset(asset);
        if (omissions.length > 0) note(`${asset.name}: left out ${omissions.join(', ')}.`);
        const manifest = await concerning(input.name, () => manifestOf(files, blobs));
        assets[id] = { ...manifest, bounds: roughBounds(framingBounds(model)) };
        nodes.push({ id, name: asset.name, asset: id, ...transform, visible: true, wireframe: false });
        box = bounds.union(box, bounds.transform(framingBounds(model), worldFromModel(transform)));
      }
    }

    const secret = await makerSecret().catch((error: unknown) => {
      note(`Warning: this link cannot be withdrawn later: ${causeOf(error)}`);
      return undefined;
    });
    const camera = poseFraming(box, DEFAULT_POSE, FRAMING_ASPECT);
    // An interrupted upload is withdrawn before the command ends.
    const interruption = new AbortController();
    for (const name of ['SIGINT', 'SIGTERM'])
      process.once(name, () => interruption.abort(new Error('it was interrupted')));
    const { link, localOnly } = await concerning(args.files.join(', '), () =>
      createLink(parseDocument({ version: DOCUMENT_VERSION, assets, nodes, view: EMPTY_SCENE.view, camera }), {
        appUrl,
        token,
        secret,
        signal: interruption.signal,
        needsStore: true,
        blobByHash: (sha256) => blobs.get(sha256),
        onProgress: (share) => progressShare('Uploading', share),
      }),
    );
    progress('');
    if (localOnly) note('This link works only on this machine.');
    print(args.has('view-only') ? viewOnlyLink(link) : link);
  },
});

/** Hashes an asset's files, of which the first is its entry, and adds each to `blobs` under its hash. */
async function manifestOf(files: readonly SourceFile[], blobs: Map<string, Blob>): Promise<Manifest> {
  const hashes: [string, string][] = [];
  for (const { path, blob } of files) {
    const hasher = createHash('sha256');
    for await (const chunk of blob.stream()) hasher.update(chunk);
    const sha256 = hasher.digest('hex');
    blobs.set(sha256, blob);
    hashes.push([path, sha256]);
  }
  return { entry: files[0].path, files: Object.fromEntries(hashes) };
}
