import { fcsBytes, PacketContext, wasTrimmed } from '../../dissectors/core/context';
import type { TreeNode } from '../../dissectors/core/node';
import { Packet } from '../../dissectors/core/packet';
import { summarise, type PacketSummary } from '../../dissectors/core/summary';
import { buildTree, type Dissectable } from '../../dissectors/core/tree';
import { linkType } from '../../dissectors/tables';
import type { Series } from '../../display/palette';
import type { CaptureRecord, RereadRecord } from '../capture/record';
import type { Figures } from '../figures/figures';
import { finiteOrNull } from '../figures/numbers';
import { Flag, Kind, kindOf } from '../flows/events';
import type { Capture } from '../index/capture';
import { toEpochNs } from '../index/frames';
import { FileError, UsageError } from '../support/errors';
import { analysisNode } from './analysis-nodes';
import { frameNode, type FrameTimes } from './frame-fields';
import { seriesOf } from './series';

export interface PacketRow extends PacketSummary {
  frame: number;
  /** Since the first frame. */
  timeNs: number | null;
  wireBytes: number;
  flow: number | null;
  series: Series | null;
}

export interface DissectedFrame {
  readonly tree: TreeNode[];
  /** The frame's bytes, then those derived from it. A node's `buffer` is an index into these. */
  readonly buffers: { readonly title: string; readonly bytes: Uint8Array }[];
}

const INFO_TAGS = [
  [Flag.trimmed, '[Trimmed] '],
  [Flag.retransmission, '[Retransmission] '],
  [Flag.marked, '[CE] '],
] as const;

/** Dissects single frames on demand, by reading them from the file again. */
export class Inspector {
  private readonly packet: Packet;

  constructor(private readonly capture: Capture) {
    this.packet = new Packet(capture.registry);
  }

  row(frame: number): PacketRow {
    const { frames, model } = this.capture;
    const reread = this.reread(frame);
    const summary = summarise(this.packet, this.dissectable(frame, reread));
    const flow = model.flowOf(frame);
    const flags = flow ? model.events.flags.get(frame) : 0;
    const tags = INFO_TAGS.filter(([flag]) => kindOf(flags) === Kind.data && flags & flag).map(
      ([, tag]) => tag,
    );
    return {
      ...summary,
      protocol: summary.protocol || 'Data',
      info: tags.join('') + (summary.protocol ? summary.info : 'Not decoded'),
      frame,
      timeNs: finiteOrNull(frames.timeNs.get(frame)),
      wireBytes: reread.record.wireBytes,
      flow: flow?.id ?? null,
      series: flow?.delivery.fabric ? seriesOf(flags) : null,
    };
  }

  dissect(figures: Figures, frame: number): DissectedFrame {
    const { model, analyzers } = this.capture;
    const reread = this.reread(frame);
    const own = this.dissectable(frame, reread);
    const flow = model.flowOf(frame);
    for (const analyzer of frame <= model.frame ? analyzers : []) {
      own.context.derivedBuffers.push(
        ...(analyzer.deriveBuffers?.(frame, (other) => this.moveTo(other)) ?? []),
      );
    }
    const tree = [frameNode(frame, reread, this.timesOf(frame)), ...buildTree(this.packet, own)];
    if (flow) tree.push(analysisNode(figures, flow, frame));
    return { tree, buffers: [{ title: 'Frame', bytes: own.bytes }, ...own.context.derivedBuffers] };
  }

  private reread(frame: number): RereadRecord {
    const { frames, reader, name } = this.capture;
    if (!Number.isInteger(frame) || frame < 1 || frame > frames.count)
      throw new UsageError(`There is no frame ${frame}.`);
    const reread = reader.readAt(frames.offset.get(frame));
    if (!reread) throw new FileError(`${name} has changed since it was opened. Open it again.`);
    return reread;
  }

  private dissectable(frame: number, { record }: RereadRecord): Dissectable {
    const { model, analyzers } = this.capture;
    const context = new PacketContext();
    context.set(wasTrimmed, this.hasTrimmedDscp(record));
    if (model.flowOf(frame)) {
      const flags = model.events.flags.get(frame);
      if (kindOf(flags) !== Kind.nack && flags & Flag.trimmed) context.set(wasTrimmed, true);
    }
    context.set(fcsBytes, record.fcsBytes);
    if (frame <= model.frame) for (const analyzer of analyzers) analyzer.fillContext?.(frame, context);
    return {
      bytes: record.bytes.slice(record.start, record.start + record.capturedBytes),
      wireBytes: record.wireBytes,
      route: linkType.lookup(record.source.linkType),
      context,
    };
  }

  /** The flows follow the trimming of data, but a switch may trim a reply too. */
  private hasTrimmedDscp({ bytes, start, capturedBytes, wireBytes, source }: CaptureRecord): boolean {
    this.packet.dissect(bytes, start, capturedBytes, wireBytes, linkType.lookup(source.linkType));
    const { addressBytes, dscp } = this.packet.network;
    return addressBytes > 0 && this.capture.trimRules.codepoints.some((trimmed) => trimmed.dscp === dscp);
  }

  private moveTo(frame: number): Packet {
    const { bytes, wireBytes, route } = this.dissectable(frame, this.reread(frame));
    this.packet.dissect(bytes, 0, bytes.length, wireBytes, route);
    return this.packet;
  }

  /** Some pcapng blocks have no timestamp. They get no times, and the others' times pass over them. */
  private timesOf(frame: number): FrameTimes {
    const { frames } = this.capture;
    const isUntimed = (other: number): boolean => Number.isNaN(frames.timeNs.get(other));
    if (isUntimed(frame)) return {};
    let previous = frame - 1;
    while (previous > 0 && isUntimed(previous)) previous--;
    return { own: this.epochNs(frame), previous: this.epochNs(previous || frame), first: frames.epochNs(0) };
  }

  private epochNs(frame: number): bigint | undefined {
    const { frames } = this.capture;
    const timeNs = frames.timeNs.get(frame);
    if (Number.isSafeInteger(timeNs)) return frames.epochNs(timeNs);
    // More than 104 days from the first frame, the column has rounded the time.
    const { record } = this.reread(frame);
    return toEpochNs(record.seconds, record.nanoseconds);
  }
}
