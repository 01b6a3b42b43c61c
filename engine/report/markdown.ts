import { escapeMarkdown } from '../../display/escape';
import type { Block, ReportDocument } from './document';

const tableRow = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

/** Markdown is for pasting into a ticket, so it leaves the plots out. */
function blockText(block: Block): string | undefined {
  switch (block.kind) {
    case 'heading':
      return `## ${escapeMarkdown(block.text)}`;
    case 'warning':
      return `> **Note:** ${escapeMarkdown(block.text)}`;
    case 'tiles':
    case 'facts':
      return block.facts
        .map(
          ({ label, value, detail }) =>
            `- **${escapeMarkdown(label)}:** ${escapeMarkdown(detail ? `${value} – ${detail}` : value)}`,
        )
        .join('\n');
    case 'table':
      return [
        tableRow(block.columns.map((column) => escapeMarkdown(column.title))),
        tableRow(block.columns.map((column) => (column.numeric ? '---:' : '---'))),
        ...block.rows.map((cells) => tableRow(cells.map(escapeMarkdown))),
      ].join('\n');
    case 'plots':
      return undefined;
    default:
      return escapeMarkdown(block.text);
  }
}

export function toMarkdown({ title, subtitle, blocks }: ReportDocument): string {
  const paragraphs = [`# ${escapeMarkdown(title)}`, escapeMarkdown(subtitle), ...blocks.map(blockText)];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
