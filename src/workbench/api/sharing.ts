import type { WorkControl } from '../../geometry/work/control.ts';
import type { SharedLink } from '../../storage/links/create-link.ts';
import type { ShareOptions, SharePreview } from '../sharing/link.ts';
import type { Audience } from '../sharing/prepare.ts';
import type { Site } from '../sharing/static-site.ts';
import type { Workbench } from '../workbench.ts';

/** Sharing. What these calls make is for someone else, and holds only what is seen. See docs/reference/sharing.md. */
export interface SharingApi {
  /** Says what a link would hold, and sends nothing. */
  previewShare(options?: Audience): Promise<SharePreview>;
  /**
   * Uploads local files to the share store, and makes a link to the scene. A view-only link can `update` an earlier one
   * and have an expiry date, which `expiresAt: null` takes away. `includeHidden` adds hidden objects and deleted splats
   * to an editable copy.
   */
  share(options?: ShareOptions): Promise<SharedLink>;
  /** Closes a link that was made in this browser. */
  withdraw(link: string): Promise<void>;
  /** Returns one `.tessera` file that holds what an editable link would. */
  shareProject(options?: Pick<Audience, 'includeHidden'>): Promise<File>;
  /** Returns the zip of a static site that shows the scene. */
  saveSite(): Promise<File>;
  /** Returns the same site as a list of files. */
  siteFiles(options?: Pick<WorkControl, 'onProgress'>): Promise<Site>;
}

const links = (): Promise<typeof import('../sharing/link.ts')> => import('../sharing/link.ts');

export const sharingApi = (workbench: Workbench): SharingApi => ({
  async previewShare(options) {
    const {
      document: _document,
      blobs: _blobs,
      ...preview
    } = await workbench.jobs.track(links().then(({ previewShare }) => previewShare(workbench, options)));
    return preview;
  },
  async share(options) {
    const { ticket: _, ...shared } = await workbench.jobs.track(
      links().then(({ shareScene }) => shareScene(workbench, options)),
    );
    return shared;
  },
  async withdraw(link) {
    await workbench.jobs.track(links().then(({ withdraw }) => withdraw(workbench, { link })));
  },
  shareProject: (options) =>
    workbench.jobs.track(import('../sharing/project.ts').then(({ shareProject }) => shareProject(workbench, options))),
  siteFiles: (options) =>
    workbench.jobs.track(import('../sharing/static-site.ts').then(({ siteFiles }) => siteFiles(workbench, options))),
  saveSite: () =>
    workbench.jobs.track(import('../sharing/static-site.ts').then(({ saveStaticSite }) => saveStaticSite(workbench))),
});
