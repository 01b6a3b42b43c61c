import type { Capture } from '../index/capture';

export { HopFigures, hopFiguresOf } from './hop-figures';
export { journeyOf } from './journey';

export const hasTelemetry = (capture: Capture): boolean => capture.telemetry !== undefined;
