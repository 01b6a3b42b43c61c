import type { FieldInfo } from './field';
import type { Protocol } from './protocol';
import { SettingValues } from './setting';
import { routeCount, type Claim, type Route } from './table';

/** Decode As: the user's own claim, which overrides the protocols'. With no protocol, the bytes stay data. */
export interface Redirect {
  readonly claim: Claim;
  readonly protocol?: Protocol;
}

/** A set of protocols, with their claims resolved under one choice of settings. */
export class Registry {
  readonly routes = new Uint16Array(routeCount());

  constructor(
    readonly protocols: readonly Protocol[],
    readonly settings = new SettingValues(),
    redirects: readonly Redirect[] = [],
  ) {
    protocols.forEach((protocol, index) => {
      this.routes[protocol.route] = index + 1;
      for (const claim of protocol.on ?? []) this.grant(claim, index + 1);
    });
    for (const { claim, protocol } of redirects)
      this.grant(claim, protocol ? protocols.indexOf(protocol) + 1 : 0);
    this.routes[0] = 0;
  }

  isClaimed(route: Route): boolean {
    return this.routes[route] > 0;
  }

  private grant({ table, keys, destinationOnly, isGuess, isRunnerUp }: Claim, protocolId: number): void {
    for (const key of 'fallback' in keys ? this.settings.get(keys) : keys) {
      const holder = this.routes[table.lookup(key)];
      if (table.lookupGuess) this.routes[table.lookupGuess(key)] = isGuess ? protocolId : 0;
      if (isGuess) continue;
      if (isRunnerUp && holder > 0 && holder !== protocolId) {
        this.routes[this.protocols[holder - 1].route + 1] = protocolId;
        continue;
      }
      this.routes[table.lookup(key)] = protocolId;
      if (table.lookupSource) this.routes[table.lookupSource(key)] = destinationOnly ? 0 : protocolId;
    }
  }
}

/** Every field that the protocols can show. Headers that share a name give it more than once. */
export function declaredFields(protocols: readonly Protocol[]): FieldInfo[] {
  return protocols.flatMap((protocol) => [
    ...[protocol, ...(protocol.parts ?? [])].flatMap((layout) => [
      ...(layout.titled ? [layout.info] : []),
      ...layout.fields,
      ...layout.derived,
    ]),
    ...(protocol.values ?? []),
  ]);
}
