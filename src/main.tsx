import './ui/theme/base.css';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { isViewOnly } from './storage/links/fragment.ts';
import { App } from './ui/app.tsx';
import { holdBuild, install } from './ui/install.ts';
import { workbench } from './ui/page-workbench.ts';
import { followSystemTheme } from './ui/theme/theme.ts';
import { startWorkbench } from './workbench/api/start.ts';
import { linkFragment } from './workbench/documents/address.ts';

const viewOnly = isViewOnly(linkFragment());
workbench.session.setState({ viewOnly });
holdBuild();
followSystemTheme();
// At once, so that the page takes drops by the time `window.tessera` exists.
flushSync(() => createRoot(document.getElementById('root') as HTMLElement).render(<App />));
void startWorkbench(workbench, { autosave: !viewOnly });
if (!viewOnly) void install();
