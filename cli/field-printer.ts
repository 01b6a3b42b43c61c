/** `-T fields`, with the same output as tshark. */
import { forEachNode, printedValue, type TreeNode } from '../dissectors/core/node';
import { escapeControls } from '../display/escape';
import { fieldCatalogue } from '../engine/packets/catalogue';
import { UsageError } from '../engine/support/errors';

interface Style {
  header: boolean;
  separator: string;
  aggregator: string;
  quote: string;
  occurrence: string;
}

const CHOICES: Readonly<Record<string, Readonly<Record<string, string | boolean>>>> = {
  header: { y: true, n: false },
  quote: { d: '"', s: "'", n: '' },
  occurrence: { f: 'f', l: 'l', a: 'a' },
};
const SPELLED_CHARACTERS = new Map([
  ['/t', '\t'],
  ['/s', ' '],
]);

function parseStyle(assignments: readonly string[]): Style {
  const style: Style = { header: false, separator: '\t', aggregator: ',', quote: '', occurrence: 'a' };
  for (const assignment of assignments) {
    const [, name = '', value = ''] = /^(\w+)=(.+)$/s.exec(assignment) ?? [];
    if (name === 'separator' || name === 'aggregator')
      style[name] = SPELLED_CHARACTERS.get(value) ?? value[0];
    else if (Object.hasOwn(CHOICES, name) && Object.hasOwn(CHOICES[name], value))
      Object.assign(style, { [name]: CHOICES[name][value] });
    else {
      const forms = 'header=y|n, separator=/t|/s|CHAR, aggregator=/s|CHAR, quote=d|s|n or occurrence=f|l|a';
      throw new UsageError(`-E takes ${forms}, not "${assignment}".`);
    }
  }
  return style;
}

export class FieldPrinter {
  private readonly style: Style;

  constructor(
    private readonly names: readonly string[],
    styleAssignments: readonly string[],
  ) {
    this.style = parseStyle(styleAssignments);
    if (names.length === 0) throw new UsageError('-T fields needs at least one -e FIELD.');
    const catalogue = fieldCatalogue();
    const unknown = names.filter((name) => !catalogue.has(name));
    if (unknown.length > 0) throw new UsageError(`There is no field called ${unknown.join(', ')}.`);
  }

  header(): string {
    return this.style.header ? `${this.names.join(this.style.separator)}\n` : '';
  }

  line(tree: readonly TreeNode[]): string {
    const found = new Map(this.names.map((name) => [name, [] as string[]]));
    forEachNode(tree, (node) => {
      found.get(node.field.name)?.push(printedValue(node));
      if (node.field.also) for (const name of node.field.also) found.get(name)?.push(printedValue(node));
    });
    return `${this.names.map((name) => this.cell(found.get(name)!)).join(this.style.separator)}\n`;
  }

  private cell(values: readonly string[]): string {
    if (values.length === 0) return '';
    const { occurrence, aggregator, quote } = this.style;
    const chosen = occurrence === 'a' ? values : occurrence === 'f' ? values.slice(0, 1) : values.slice(-1);
    const text = chosen.map(escapeControls).join(aggregator);
    return quote ? quote + text.replaceAll(quote, quote + quote) + quote : text;
  }
}
