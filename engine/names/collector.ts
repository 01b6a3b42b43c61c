import { Names } from './names';
import { isCellError, quoted, RowProblem } from './values';

export const MAX_NAME_CHARACTERS = 255;

const KEEP_ONE = 'Keep one of them.';
const NEEDS_NODE = 'Keep one of them, or give each its node’s id in a column "node".';

/** Fills a `Names`, and refuses two names for one thing. */
export class Collector {
  readonly names = new Names();
  /** The line being read. */
  line = 0;
  private readonly nodeIds = new Map<string, string>();
  private readonly given = new Map<string, { readonly name: string; readonly line: number }>();

  host(address: string, name: string): void {
    this.names.hosts.set(address, this.checked(address, name));
  }

  node(id: string, name: string): void {
    this.names.nodes.set(id, this.checked(`Node ${id}`, name));
    this.nodeIds.set(name, (this.nodeIds.get(name) ?? id) === id ? id : '');
  }

  /** The id of the one node that has been given this name, or ''. */
  idOfNode(name: string): string {
    return this.nodeIds.get(name) ?? '';
  }

  /** Without a node's id, the port's is unique by itself, and `nodeName` says whose it is. */
  port(node: string, port: string, name: string, nodeName: string): void {
    const key = `${node}:${port}`;
    const what = node ? `Port ${port} of node ${node}` : `Port ${port}`;
    const earlier = this.names.interfaces.get(key);
    const owner =
      nodeName && !node ? this.checked(`The node of port ${port}`, nodeName, NEEDS_NODE) : earlier?.node;
    const own = name ? this.checked(what, name, node ? KEEP_ONE : NEEDS_NODE) : (earlier?.name ?? port);
    this.names.interfaces.set(key, owner ? { name: own, node: owner } : { name: own });
  }

  private checked(what: string, name: string, fix = KEEP_ONE): string {
    if (name.length > MAX_NAME_CHARACTERS)
      throw new RowProblem(
        `The name ${quoted(name)} is longer than ${MAX_NAME_CHARACTERS} characters. Shorten it.`,
      );
    if (isCellError(name))
      throw new RowProblem(`${quoted(name)} is a spreadsheet’s error, not a name. Correct the cell.`);
    const earlier = this.given.get(what);
    if (!earlier) this.given.set(what, { name, line: this.line });
    else if (earlier.name !== name) {
      throw new RowProblem(
        `${what} is ${quoted(name)} here and ${quoted(earlier.name)} on line ${earlier.line}. ${fix}`,
      );
    }
    return name;
  }
}
