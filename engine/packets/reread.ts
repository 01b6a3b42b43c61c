import type { RereadRecord } from '../capture/record';
import type { Capture } from '../index/capture';

export const reread = (capture: Capture, frame: number): RereadRecord => capture.reread(frame);
