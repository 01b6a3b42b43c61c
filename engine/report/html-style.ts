import { paletteCss } from '../../display/palette';
import { LABEL_PIXELS } from '../../display/surface';
import { PLOT_WIDTH } from './document';

export const REPORT_CSS = `
:root { ${paletteCss('light')} color-scheme: light dark; }
@media screen and (prefers-color-scheme: dark) { :root { ${paletteCss('dark')} } }
body { margin: 0; background: var(--surface); color: var(--text); font: 14px/1.5 Inter, system-ui, sans-serif; }
main { max-width: ${PLOT_WIDTH}px; margin: 0 auto; padding: 40px 24px 64px; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 24px; letter-spacing: -0.01em; }
h2 { margin: 36px 0 8px; padding-bottom: 4px; border-bottom: 1px solid var(--grid); font-size: 16px; break-after: avoid; }
.subtitle, .note, small, figcaption span { color: var(--muted); }
.subtitle { margin: 2px 0 20px; }
.note { margin: 8px 0; font-size: 13px; break-after: avoid; }
.verdict, .warning { margin: 16px 0; padding: 10px 14px; border-left: 3px solid var(--data); background: color-mix(in srgb, var(--data) 7%, transparent); }
.verdict { font-size: 15px; }
.warning { border-color: var(--nack); background: color-mix(in srgb, var(--nack) 9%, transparent); }
dl, dd { margin: 0; }
dt { color: var(--muted); }
.tiles { display: grid; grid-template-columns: repeat(auto-fill, minmax(160px, 1fr)); gap: 14px 16px; margin: 20px 0; break-inside: avoid; }
.tiles dt { font-size: 12px; }
.tiles b { display: block; font-size: 19px; font-weight: 600; line-height: 1.25; }
.tiles .unknown b { color: var(--muted); font-weight: 400; }
.facts div { display: grid; grid-template-columns: 190px 1fr; padding: 2px 0; }
.facts b { margin-right: 8px; font-weight: 500; }
figure { margin: 10px 0 0; break-inside: avoid; }
figcaption { display: flex; flex-wrap: wrap; gap: 0 10px; align-items: baseline; font-size: 12px; }
figcaption b { font-size: 13px; font-weight: 600; }
.legend { display: flex; flex-wrap: wrap; gap: 0 10px; margin-left: auto; }
.plot { display: block; width: 100%; font-size: ${LABEL_PIXELS}px; }
.swatch { width: 12px; height: 12px; margin-right: 3px; vertical-align: -1.5px; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 12px; }
table, .plot, b { font-variant-numeric: tabular-nums; }
th, td { padding: 3px 6px; border-bottom: 1px solid var(--grid); text-align: left; white-space: nowrap; }
th { color: var(--muted); font-weight: 500; }
td.long { min-width: 16em; white-space: normal; }
.numeric { text-align: right; }
@media print { main { padding: 0; } table { font-size: 9px; } th, td { padding: 2px 4px; } }
`;
