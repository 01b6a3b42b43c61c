import type { Protocol } from '../../core';
import { ifa, ifaMetadata } from './ifa/ifa';
import { probe } from './ifa/probe';
import { intProtocols } from './int/int';
import { reportProtocols } from './report/report';

/** Telemetry that switches insert after a transport or tunnel header, and their reports. */
export const insertedTelemetryProtocols: readonly Protocol[] = [
  // Finders are asked in this order, and only IFA's has a header's word to go by.
  ifa,
  ifaMetadata,
  ...intProtocols,
  probe,
  ...reportProtocols,
];
