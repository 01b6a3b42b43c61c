import { finiteOrNull } from '../figures/numbers';
import type { AddressTable } from '../index/addresses';
import type { Names } from '../names/names';
import type { Port } from './topology';

/** A node's id as JSON holds it. */
export const nodeValue = (node: string | null): number | string | null =>
  node !== null && Number.isSafeInteger(Number(node)) ? Number(node) : node;

const interfaceOf = (port: Port): number | null =>
  finiteOrNull(port.egressPort) ?? finiteOrNull(port.ingressPort);

/** What to call hosts, nodes and ports: by the user's names, or else by their numbers. */
export class Labels {
  constructor(
    readonly names: Names,
    private readonly addresses: AddressTable,
  ) {}

  host(address: number): string {
    return address === 0 ? 'unknown' : this.names.host(this.addresses.text(address));
  }

  node(port: Port): string {
    const given = this.givenNodeName(port);
    if (given !== undefined) return given;
    if (port.node !== null && port.format.nodesAreAddresses && port.scope === 0)
      return this.names.host([24, 16, 8, 0].map((shift) => (Number(port.node) >>> shift) & 0xff).join('.'));
    if (port.node !== null) return `Node ${port.node}`;
    if (!port.isNameless) return `Interface ${interfaceOf(port)}`;
    const path = Number.isNaN(port.pathId) ? '' : ` of path 0x${port.pathId.toString(16).padStart(3, '0')}`;
    return `Hop ${port.position}${path} to ${this.host(port.destination)}`;
  }

  /** '' where the node's name says all that is known. */
  port(port: Port): string {
    const number = interfaceOf(port);
    if (number === null) return '';
    const isInNodeName = port.node === null && this.givenNodeName(port) === undefined;
    return this.givenPortName(port) ?? (isInNodeName ? '' : `port ${number}`);
  }

  full(port: Port): string {
    return `${this.node(port)} ${this.port(port)}`.trim();
  }

  /** Such as "100:49 → 200:3". */
  route(ports: readonly Port[]): string {
    const [first] = ports;
    if (first?.isNameless) {
      const path = Number.isNaN(first.pathId)
        ? 'Path'
        : `Path 0x${first.pathId.toString(16).padStart(3, '0')}`;
      return `${path}, ${ports.length} ${ports.length === 1 ? 'hop' : 'hops'}`;
    }
    return ports.map((port) => this.short(port)).join(' → ');
  }

  /** Ports of one node share this. */
  nodeKey(port: Port): string {
    const name = port.node ?? this.givenNodeName(port);
    return name === undefined ? `port ${port.id}` : `node ${port.format.name} ${port.scope} ${name}`;
  }

  private short(port: Port): string {
    const name = this.givenPortName(port) ?? interfaceOf(port);
    return [this.givenNodeName(port) ?? port.node, name].filter((part) => part !== null).join(':') || '?';
  }

  givenPortName(port: Port): string | undefined {
    const number = interfaceOf(port);
    return number === null ? undefined : this.names.port(port.node, number);
  }

  givenNodeName(port: Port): string | undefined {
    return port.isNameless ? undefined : this.names.node(port.node, interfaceOf(port));
  }
}
