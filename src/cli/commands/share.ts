import { createHash } from 'node:crypto';
import { coarsestPaths } from '../../formats/sog/coarsest.ts';
import type { AssetFiles } from '../../formats/source.ts';
import * as bounds from '../../geometry/maths/bounds.ts';
import { transformPoint } from '../../geometry/maths/mat4.ts';
import { framingBounds, splatSetsOf, type Model } from '../../geometry/models/model.ts';
import type { ShDegree } from '../../geometry/splats/splats.ts';
import type { SourceFile } from '../../geometry/work/source-file.ts';
import { cleanAsset } from '../../ops/publish/clean-asset.ts';
import { viewerFields, type ViewerAsset } from '../../ops/publish/viewer-asset.ts';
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
import { createLink, type LinkOptions } from '../../storage/links/create-link.ts';
import { viewOnlyLink } from '../../storage/links/fragment.ts';
import { publishLink, ticketOfPublished } from '../../storage/links/publish-link.ts';
import { StoreClient } from '../../storage/links/store-client.ts';
import { defineCommand } from '../command.ts';
import { causeOf, concerning, UsageError } from '../errors.ts';
import { findInputs, readModel } from '../inputs.ts';
import { makerSecret } from '../maker-secret.ts';
import { PRESENTATION_OPTIONS, readPresentation } from '../options/presentation.ts';
import { tokenFrom } from '../options/token.ts';
import { note, print, progress, progressShare, warn } from '../terminal.ts';
import { withThreadTeam } from '../thread-team.ts';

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
    'view-only': { help: 'Publish the files for the viewer, which has no tools that edit' },
    upright: { help: "Turn each format's up axis to +Y, as a drop on the page does" },
    ...PRESENTATION_OPTIONS,
    update: { value: 'LINK', help: 'With --view-only: have this link, which was made here, show the files instead' },
    expires: { value: 'DATE', help: 'With --view-only: when the link closes, as 2030-12-31, or "never"' },
  },

  async run(args) {
    const appUrl = args.baseUrl('server');
    if (appUrl === undefined) throw new UsageError('--server is required');
    const [token, viewOnly, presentation] = [tokenFrom(args), args.has('view-only'), readPresentation(args)];
    const expiresAt = args.parsed('expires', 'a date ahead, as 2030-12-31, or "never"', parseExpiry);
    const lasting = (['update', 'expires'] as const).find((name) => args.has(name));
    if (lasting && !viewOnly) throw new UsageError(`--${lasting} needs --view-only`);
    const [inputs, subject] = [await findInputs(args.files, { streams: true }), args.files.join(', ')];

    // An interrupted upload is withdrawn before the command ends.
    const interruption = new AbortController();
    const access = { token, signal: interruption.signal };
    const found = viewOnly ? await concerning(subject, () => StoreClient.connect(appUrl, access)) : undefined;
    const store = found?.description.publishes ? found : undefined;
    if (lasting && !store) throw new Error(`${appUrl}: it has no share store that keeps links which change or expire`);
    const link = args.text('update');
    const update = link === undefined ? undefined : await concerning(link, () => ticketOfPublished(link, appUrl));

    const blobs = new Map<string, Blob>();
    const assets: Record<AssetId, Manifest> = {};
    const nodes: SceneNode[] = [];
    let box = bounds.EMPTY;
    for (const input of inputs) {
      for (const asset of input.assets) {
        // Reading it gives the camera its bounds, and keeps a damaged file from being sent to anyone.
        const model = await readModel(input, await withOneLevel(asset));
        if (!asset.options?.streamed) warn(asset.name, ...model.warnings);
        const rotation = STANDING_ROTATIONS[args.has('upright') ? model.upAxis : '+y'];
        const transform = { ...IDENTITY_TRANSFORM, rotation };
        box = bounds.union(box, bounds.transform(framingBounds(model), worldFromModel(transform)));
        const sent: ViewerAsset[] = store ? await forViewer(asset, model) : [await cleanAsset(asset)];
        const omissions = new Set(sent.flatMap((each) => each.omissions));
        if (omissions.size > 0) note(`${asset.name}: left out ${[...omissions].join(', ')}.`);
        for (const each of sent) {
          // Ids by position, so that the same files give the same link.
          const id = String(nodes.length);
          const manifest = await concerning(input.name, () => manifestOf(each.files, blobs));
          assets[id] = {
            ...manifest,
            ...(store ? viewerFields(each) : { bounds: roughBounds(framingBounds(model)), options: asset.options }),
          };
          const position = transformPoint(worldFromModel(transform), each.origin ?? [0, 0, 0]);
          nodes.push({ id, name: asset.name, asset: id, ...transform, position, visible: true, wireframe: false });
        }
      }
    }

    const secret = await makerSecret().catch((error: unknown) => {
      note(`Warning: this link cannot be withdrawn later: ${causeOf(error)}`);
      return undefined;
    });
    const camera = poseFraming(box, DEFAULT_POSE, FRAMING_ASPECT);
    for (const name of ['SIGINT', 'SIGTERM'])
      process.once(name, () => interruption.abort(new Error('it was interrupted')));
    const shared = await concerning(subject, () => {
      const document = parseDocument({
        version: DOCUMENT_VERSION,
        assets,
        nodes,
        view: EMPTY_SCENE.view,
        camera,
        presentation,
      });
      const options: LinkOptions = {
        ...access,
        appUrl,
        secret,
        blobByHash: (sha256) => blobs.get(sha256),
        onProgress: (share) => progressShare('Uploading', share),
      };
      return store
        ? publishLink(document, store, { ...options, update, expiresAt })
        : createLink(document, { ...options, needsStore: true });
    });
    progress('');
    if (shared.localOnly) note('This link works only on this machine.');
    if (shared.expiresAt) note(`It closes at ${new Date(shared.expiresAt).toISOString()}.`);
    print(viewOnly && !store ? viewOnlyLink(shared.link) : shared.link);
  },
});

/** A day without a time lasts until its end, by this machine's clock. */
function parseExpiry(text: string): number | null | undefined {
  const ms = /^\d{4}-\d\d-\d\d(T|$)/.test(text) ? Date.parse(text.includes('T') ? text : `${text}T23:59:59`) : NaN;
  if (text === 'never') return null;
  return ms > Date.now() ? ms : undefined;
}

/** A streamed scene may not fit in memory, so its coarsest level stands for it. */
async function withOneLevel(asset: AssetFiles): Promise<AssetFiles> {
  const entry = asset.files.find(({ path }) => path === asset.entry)!;
  if (!asset.options?.streamed) return asset;
  const kept = new Set(
    await coarsestPaths(
      entry,
      asset.files.map(({ path }) => path),
    ),
  );
  return { ...asset, files: asset.files.filter(({ path }) => kept.has(path)) };
}

/** An asset's meshes and its splats, each in the form that the viewer reads. */
async function forViewer(asset: AssetFiles, model: Model): Promise<ViewerAsset[]> {
  const [{ meshesForViewer }, { splatsForViewer }] = await Promise.all([
    import('../../ops/publish/viewer-meshes.ts'),
    import('../../ops/publish/viewer-splats.ts'),
  ]);
  const sets = splatSetsOf(model);
  const made =
    model.placements.length > 0 ? [await meshesForViewer({ asset, edits: sets.length > 0 ? {} : undefined })] : [];
  if (sets.length === 0) return made;
  const core = sets.map(({ coreBounds }) => coreBounds).reduce(bounds.union);
  const task = {
    source: { assets: [asset] },
    core,
    shDegree: Math.max(...sets.map((set) => set.shDegree)) as ShDegree,
  };
  const onProgress = (share: number): void => progressShare(`Converting ${asset.name}`, share);
  return [...made, await withThreadTeam((team) => splatsForViewer(task, onProgress, team)).finally(() => progress(''))];
}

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
