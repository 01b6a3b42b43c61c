import type { FieldInfo } from './field';
import type { Protocol } from './protocol';
import { SettingValues } from './setting';
import { routeCount, type Route } from './table';

/** A set of protocols, with their claims resolved under one choice of settings. */
export class Registry {
  readonly routes = new Uint16Array(routeCount());

  constructor(
    readonly protocols: readonly Protocol[],
    readonly settings = new SettingValues(),
  ) {
    protocols.forEach((protocol, index) => {
      this.routes[protocol.route] = index + 1;
      for (const { table, keys } of protocol.on ?? []) {
        for (const key of 'fallback' in keys ? settings.get(keys) : keys)
          this.routes[table.lookup(key)] = index + 1;
      }
    });
    this.routes[0] = 0;
  }

  isClaimed(route: Route): boolean {
    return this.routes[route] > 0;
  }
}

/** Every field that the protocols can show. Headers that share a name give it more than once. */
export function declaredFields(protocols: readonly Protocol[]): FieldInfo[] {
  return protocols
    .flatMap((protocol) => [protocol, ...(protocol.parts ?? [])])
    .flatMap((layout) => [...(layout.titled ? [layout.info] : []), ...layout.fields, ...layout.derived]);
}
