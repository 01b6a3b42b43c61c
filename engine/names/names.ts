/** The user's names for hosts, nodes and interfaces. Each falls back to the number or address itself. */
export class Names {
  /** By address, in the form in which Spindrift prints it. */
  readonly hosts = new Map<string, string>();
  /** By id, in decimal. */
  readonly nodes = new Map<string, string>();
  /** By `node:port`; by `:port` where a format's interface ids are unique by themselves. */
  readonly interfaces = new Map<string, { readonly name: string; readonly node?: string }>();

  get size(): number {
    return this.hosts.size + this.nodes.size + this.interfaces.size;
  }

  host(address: string): string {
    return this.hosts.get(address) ?? address;
  }

  /** `id` is null where the format names no node. Undefined if the user has not named it. */
  node(id: string | null, port: number | null): string | undefined {
    return id === null ? this.interfaces.get(`:${port}`)?.node : this.nodes.get(id);
  }

  port(node: string | null, port: number | null): string | undefined {
    return (this.interfaces.get(`${node ?? ''}:${port}`) ?? this.interfaces.get(`:${port}`))?.name;
  }
}
