import type { Protocol } from '../../core';
import { intProtocols } from './int/int';

/** Telemetry that switches insert after a transport or tunnel header, and their reports. */
export const insertedTelemetryProtocols: readonly Protocol[] = [...intProtocols];
