import './ui/theme/base.css';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { isViewOnly } from './storage/links/fragment.ts';
import { App } from './ui/app.tsx';
import { holdBuild, install } from './ui/install.ts';
import { workbench } from './ui/page-workbench.ts';
import { followSystemTheme } from './ui/theme/theme.ts';
import { startWorkbench } from './workbench/api/start.ts';

// The built page never fetches this script for a view-only link; see choose-page.ts.
if (import.meta.env.DEV && isViewOnly(location.hash)) location.replace(`viewer.html${location.hash}`);
holdBuild();
followSystemTheme();
// At once, so that the page takes drops by the time `window.tessera` exists.
flushSync(() => createRoot(document.getElementById('root') as HTMLElement).render(<App />));
void startWorkbench(workbench, { autosave: true });
void install();
