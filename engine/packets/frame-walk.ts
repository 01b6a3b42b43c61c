import {
  fcsBytes,
  wasTrimmed,
  type DerivedBuffer,
  type Fact,
  type PacketContext,
  type ReadonlyContext,
} from '../../dissectors/core/context';
import { dissectDerived } from '../../dissectors/core/derived';
import type { LayerVisitor } from '../../dissectors/core/generate';
import type { Packet } from '../../dissectors/core/packet';
import { linkType } from '../../dissectors/tables';
import type { CaptureRecord } from '../capture/record';
import { FrameLoader } from './frame-loader';
import type { FramePlace } from './frame-node';
import { reread } from './reread';

export interface Walker {
  readonly visit: LayerVisitor;
  /** Called after the layers of the frame, and after those of each buffer derived from it. */
  endBuffer(isContinued: boolean): void;
  /** Looks into the reassembled messages of a fabric transport, which are costly to gather. */
  readonly wantsMessages: boolean;
  /** Keeps bytes while other frames are read. */
  readonly keepsBytes: boolean;
}

/** Visits the layers that a frame's tree would have. It works a fact out only if a hook asks for it. */
export class FrameWalk implements ReadonlyContext {
  readonly packet: Packet;
  derivedBuffers: readonly DerivedBuffer[] = [];
  private readonly loader: FrameLoader;
  private record!: CaptureRecord;
  private facts: PacketContext | undefined;

  constructor(private readonly place: FramePlace) {
    this.loader = FrameLoader.of(place.capture);
    this.packet = this.loader.packet;
  }

  run(walker: Walker): void {
    const { packet } = this;
    const { capture, frame } = this.place;
    const { visit } = walker;
    const derived = (this.derivedBuffers = this.loader.derivedBuffers(frame, walker.wantsMessages));
    const record = (this.record = reread(capture, frame).record);
    const { bytes, start, capturedBytes, wireBytes } = record;
    const route = linkType.lookup(record.source.linkType);
    this.facts = undefined;
    packet.context = this;
    if (walker.keepsBytes)
      packet.dissect(bytes.slice(start, start + capturedBytes), 0, capturedBytes, wireBytes, route, visit);
    else packet.dissect(bytes, start, capturedBytes, wireBytes, route, visit);
    let continued = derived.length;
    while (continued > 0 && !derived[continued - 1].networkHeader) continued--;
    walker.endBuffer(continued > 0);
    for (let i = 0; i < derived.length; i++) {
      dissectDerived(packet, derived[i], visit);
      walker.endBuffer(continued > i + 1);
    }
  }

  get<T>(wanted: Fact<T>): T {
    const { loader, place, record } = this;
    if (wanted === fcsBytes) return record.fcsBytes as T;
    if (wanted === wasTrimmed && loader.wasTrimmed(place.frame, record)) return true as T;
    return (this.facts ??= loader.contextOf(place.frame, record)).get(wanted);
  }
}
