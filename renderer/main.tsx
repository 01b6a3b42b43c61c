import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './styles/base.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './App';
import { shareFilterWithEngine } from './filter/filter-state';
import { listenToDesktop } from './state/desktop';
import { followTheme } from './state/theme';
import { refresh } from './state/workspace';

followTheme();
listenToDesktop();
shareFilterWithEngine();
void refresh();

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
