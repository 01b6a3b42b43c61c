/** Decides whether INT follows a TCP or UDP header. */
import { readUint16, type InsertFinder, type Insertion, type Packet, type Route } from '../../../core';
import type { SettingValues } from '../../../core/setting';
import { tcpPort, udpPort } from '../../../tables';
import { hasMarker, MARKER_BYTES, markerBytes } from '../settings';
import { dscpBitsSetting, dscpSetting, guessSetting, intMarkerSetting, portSetting } from './settings';
import { Fit, NextProtocolType, stack } from './stack';

export const CUSTOMARY_PORTS = [5000, 555, 33122, 0x4568];
const CUSTOMARY_DSCPS = [0x17, 0x20, 0x01];
const ROCE_PORT = 4791;

/** A shim before 2.0, and each type of 2.x with each next protocol type. */
const SHIM_FIRST_BYTES = [0x01, 0x10, 0x14, 0x18, 0x20, 0x24, 0x28, 0x30, 0x34, 0x38];

const Signal = { none: 0, customary: 1, set: 2 } as const;

const HINT = 'The payload begins like INT. If it is, set int.dscp to this packet’s DSCP.';

/** How well the bytes at `start` fit. The stack must end within the length that the transport declares. */
function fitAt(site: Insertion, bytes: Uint8Array, start: number): number {
  const end = site.declaredEnd;
  const fit = stack.read('transport', bytes, start, Math.min(site.limit, end));
  return stack.end <= end ? fit : Fit.none;
}

function accept(site: Insertion, bytes: Uint8Array, route: Route): void {
  const { start, isOld, tailAt, end } = stack;
  site.accept(route, end - site.start);
  if (isOld) {
    if (tailAt < end && end <= site.limit) site.port = readUint16(bytes, tailAt + 1) || site.port;
  } else if (start + 4 <= site.limit) {
    const kept = (bytes[start] >> 2) & 3;
    if (kept === NextProtocolType.port) site.port = readUint16(bytes, start + 2);
    site.addedTransport = kept === NextProtocolType.protocol;
  }
}

/** A stream's bytes, or those of a known protocol, can be anything. A quoted packet enters no figure. */
const mayGuess = (site: Insertion, packet: Packet): boolean =>
  packet.isQuoted ||
  packet.isSubject ||
  !(site.isStream || site.port === ROCE_PORT || packet.isClaimed(udpPort.lookup(site.port)));

export function createIntFinder(settings: SettingValues, plain: Route, marked: Route): InsertFinder {
  const marker = markerBytes(settings.get(intMarkerSetting));
  const ports = settings.get(portSetting);
  const guesses = settings.get(guessSetting);
  const dscpSignals = Uint8Array.from({ length: 64 }, (_, dscp) => {
    const hasBits = settings.get(dscpBitsSetting).some((bits) => bits > 0 && (dscp & bits) === bits);
    if (hasBits || settings.get(dscpSetting).includes(dscp)) return Signal.set;
    return guesses && CUSTOMARY_DSCPS.includes(dscp) ? Signal.customary : Signal.none;
  });

  function find(site: Insertion, packet: Packet): void {
    const { bytes, network } = packet;
    const { start, port, isStream } = site;
    if (hasMarker(marker, bytes, start, site.limit)) {
      if (fitAt(site, bytes, start + MARKER_BYTES) !== Fit.none) accept(site, bytes, marked);
      return;
    }
    const isSetPort =
      packet.leadToSame((isStream ? tcpPort : udpPort).lookup(port), plain) ||
      (!isStream && ports.includes(port));
    const dscpSignal = network.addressBytes > 0 ? dscpSignals[network.dscp] : Signal.none;
    const isCustomaryPort = guesses && !isStream && packet.leadToSame(udpPort.lookupGuess(port), plain);
    if (!isSetPort && !isCustomaryPort && dscpSignal === Signal.none) return;
    if (!SHIM_FIRST_BYTES.includes(bytes[start])) return;

    const fit = fitAt(site, bytes, start);
    if ((isSetPort && fit >= Fit.loose) || (dscpSignal === Signal.set && fit >= Fit.sound)) {
      accept(site, bytes, plain);
    } else if (fit === Fit.exact) {
      if (!mayGuess(site, packet)) return dscpSignal === Signal.none ? undefined : site.suggest(HINT);
      accept(site, bytes, plain);
      site.isGuess = true;
    }
  }

  return { firstBytes: [...SHIM_FIRST_BYTES, ...marker.slice(0, 1)], find };
}
