import { Globe, Laptop } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { currentScene } from '../../scene/scene-store.ts';
import { sceneTitle } from '../../scene/title.ts';
import { MAX_LINK_LENGTH, type SharedLink } from '../../storage/links/create-link.ts';
import { viewOnlyLink } from '../../storage/links/fragment.ts';
import { embedSnippet } from '../../workbench/documents/share.ts';
import { formatBytes, formatCount } from '../format.ts';
import { Callout } from '../widgets/section.tsx';
import { Segmented } from '../widgets/segmented.tsx';
import { CopyBox } from './copy-box.tsx';

const FORMS = [
  { value: 'copy', text: 'Editable copy' },
  { value: 'view', text: 'View only' },
  { value: 'embed', text: 'Embed' },
] as const;

type Form = (typeof FORMS)[number]['value'];

const ABOUT: Record<Form, string> = {
  copy: 'Whoever opens it gets their own copy of the scene as it is now, from this camera.',
  view: 'It shows the scene with its notes and views, without the tools. The files can still be read.',
  embed: 'Paste this into a web page to show the scene there, view only.',
};

export function LinkView({ link, localOnly, uploadedBytes, hosts }: SharedLink): ReactNode {
  const [form, setForm] = useState<Form>('copy');
  const text = { copy: link, view: viewOnlyLink(link), embed: embedSnippet(link, sceneTitle(currentScene())) }[form];
  return (
    <>
      <Segmented label="Form" value={form} options={FORMS} onChange={setForm} />
      <CopyBox key={form} label={form === 'embed' ? 'Embed code' : 'Link'} text={text} />
      <p className="hint">
        {ABOUT[form]}
        {uploadedBytes > 0 && ` ${formatBytes(uploadedBytes)} went to the store at ${location.host}.`}
        {link.length > MAX_LINK_LENGTH &&
          ` There is no store here, so the link holds everything: ${formatCount(link.length)} characters, which some chat programs cut.`}
      </p>
      {hosts.length > 0 && (
        <Callout icon={Globe}>It loads files from {hosts.join(', ')}, and needs them to stay there.</Callout>
      )}
      {localOnly && (
        <Callout icon={Laptop}>
          <strong>This link only works on this machine.</strong> Send a file from below, or run Tessera at an address
          that others can reach: see <code>tessera serve --help</code>.
        </Callout>
      )}
    </>
  );
}
