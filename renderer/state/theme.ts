import { create } from 'zustand';
import { paletteCss, type Theme } from '../../display/palette';
import { useWorkspace } from './workspace';

/** The theme in force, with "system" resolved. */
export const useTheme = create<{ theme: Theme }>(() => ({ theme: 'light' }));

export function followTheme(): void {
  const prefersDark = matchMedia('(prefers-color-scheme: dark)');
  function apply(): void {
    const choice = useWorkspace.getState().app?.theme ?? 'system';
    const theme = choice !== 'system' ? choice : prefersDark.matches ? 'dark' : 'light';
    const root = document.documentElement;
    if (root.dataset.theme === theme) return;
    root.dataset.theme = theme;
    root.style.cssText = paletteCss(theme);
    useTheme.setState({ theme });
  }
  prefersDark.addEventListener('change', apply);
  useWorkspace.subscribe(apply);
  apply();
}
