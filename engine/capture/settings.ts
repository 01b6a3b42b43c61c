import type { Setting } from '../../dissectors/core/setting';

/** Settings for how files are read. */
export const captureSettings: readonly Setting[] = [];
