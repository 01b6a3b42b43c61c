/** Captures whose traces are spelt out as JSON, so that the hop analysis is tested apart from any format. */
import { builtInProtocols } from '../dissectors';
import { protocol, uint } from '../dissectors/core';
import { Registry } from '../dissectors/core/registry';
import { ipv4 } from '../dissectors/ip/ipv4';
import { udpPort } from '../dissectors/tables';
import { memorySource } from '../engine/capture/source';
import { Figures } from '../engine/figures/figures';
import { Capture } from '../engine/index/capture';
import { FrameSet } from '../engine/index/frame-set';
import { parseSettings } from '../engine/settings';
import { ipFrame, pcapOf, udpHeader } from './packets';

const PORT = 9000;
const LINK_BYTES = 14;
const FORMAT = { name: 'made', title: 'Made', settings: [] };

/** A UDP packet with one trace. `subject` is the frame that a report is about; `options` are `ipFrame`'s. */
export function traced({ subject, ...trace }, { ports = [5000, PORT], ...options } = {}) {
  const text = Buffer.from(JSON.stringify(trace));
  const body = [text.length >> 8, text.length & 255, ...text, ...(subject?.bytes.subarray(LINK_BYTES) ?? [])];
  return ipFrame(17, [...udpHeader(...ports, body.length), ...body], options);
}

/** `amend` may change each trace as it is read. */
export function madeCapture(frames, { settings = [], format = FORMAT, amend } = {}) {
  const made = protocol({
    name: 'made',
    title: 'Made',
    spec: '',
    on: [udpPort.claim(PORT)],
    fields: { size: uint(16, 'Size') },
    readTraces(h, { bytes }, traces) {
      const end = h.start + 2 + h.size;
      const { hops, kind, ...facts } = JSON.parse(Buffer.from(bytes.subarray(h.start + 2, end)).toString());
      const trace = Object.assign(traces.add(format, kind), facts);
      Object.assign(trace, { subjectRoute: ipv4.route, subjectStart: end, subjectEnd: h.limit });
      hops.forEach((hop, index) =>
        Object.assign(trace.addHop(), { start: h.start + 2 + index, length: 1 }, hop),
      );
      amend?.(trace, traces.known);
    },
  });
  const registry = new Registry([...builtInProtocols, made], parseSettings(settings));
  return new Capture(memorySource(pcapOf(frames)), 'test', { registry });
}

export const madeFigures = (frames, options) => new Figures(madeCapture(frames, options).indexAll());

export function showing({ capture }, frames) {
  const shown = new FrameSet();
  for (const frame of frames) shown.add(frame);
  return new Figures(capture, shown);
}
