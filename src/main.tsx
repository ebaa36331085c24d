import './ui/theme/base.css';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { App } from './ui/app.tsx';
import { followSystemTheme } from './ui/theme/theme.ts';
import { startWorkbench } from './workbench/start.ts';

followSystemTheme();
// At once, so that the page takes drops by the time `window.tessera` exists.
flushSync(() => createRoot(document.getElementById('root') as HTMLElement).render(<App />));
void startWorkbench({ autosave: true });
