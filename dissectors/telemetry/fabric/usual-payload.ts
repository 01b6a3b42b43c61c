/** Decode As replaces a port's protocol in the registry, so a header that goes before that protocol looks here. */
import { applicationProtocols } from '../../application';
import { NO_ROUTE, type Packet, type Protocol, type Route } from '../../core';
import type { SettingValues } from '../../core/setting';
import { networkProtocols } from '../../network';
import { rdmaProtocols } from '../../rdma';
import { udpPort } from '../../tables';
import { uetProtocols } from '../../uet';

const payloadProtocols: readonly Protocol[] = [
  ...networkProtocols,
  ...applicationProtocols,
  ...rdmaProtocols,
  ...uetProtocols,
];

const routesBySettings = new WeakMap<SettingValues, Map<number, Route>>();

function usualRoutes(settings: SettingValues): Map<number, Route> {
  const routes = new Map<number, Route>();
  for (const { on = [], route } of payloadProtocols) {
    for (const { keys } of on.filter(({ table }) => table === udpPort))
      for (const port of 'fallback' in keys ? settings.get(keys) : keys) routes.set(port, route);
  }
  routesBySettings.set(settings, routes);
  return routes;
}

/** What a UDP destination port carries when Decode As does not take it. */
export const usualPayloadOf = (port: number, { settings }: Packet): Route =>
  (routesBySettings.get(settings) ?? usualRoutes(settings)).get(port) ?? NO_ROUTE;
