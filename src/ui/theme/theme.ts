import { create } from 'zustand';

export type Theme = 'dark' | 'light';

const STORAGE_KEY = 'tessera.theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const systemTheme = (): Theme => (systemIsDark.matches ? 'dark' : 'light');

/** A browser that blocks storage throws on any use of it; the choice then lasts until the tab closes. */
function storedTheme(): Theme | undefined {
  try {
    const stored = localStorage.getItem(STORAGE_KEY);
    return stored === 'dark' || stored === 'light' ? stored : undefined;
  } catch {
    return undefined;
  }
}

function storeTheme(theme: Theme | undefined): void {
  try {
    if (theme) localStorage.setItem(STORAGE_KEY, theme);
    else localStorage.removeItem(STORAGE_KEY);
  } catch {
    // As above.
  }
}

let chosen = storedTheme();

/** The theme in use. By the time it changes, the page's CSS variables already hold the new colours. */
export const useTheme = create<Theme>(() => chosen ?? systemTheme());

function applyTheme(): void {
  const theme = chosen ?? systemTheme();
  document.documentElement.dataset.theme = theme;
  useTheme.setState(theme, true);
}

/** Toggling back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const next = useTheme.getState() === 'dark' ? 'light' : 'dark';
  chosen = next === systemTheme() ? undefined : next;
  storeTheme(chosen);
  applyTheme();
}

export function followSystemTheme(): void {
  systemIsDark.addEventListener('change', applyTheme);
  applyTheme();
}

/** The present value of a variable of tokens.css, for what is drawn on a canvas. */
export const token = (name: `--${string}`): string =>
  getComputedStyle(document.documentElement).getPropertyValue(name).trim();
