/** Reads fields during a walk over the packet's headers, with no tree. It must find what `buildTree` does. */
import { fcsBytes, wasTrimmed, type Fact, type PacketContext } from '../../dissectors/core/context';
import { dissectDerived } from '../../dissectors/core/derived';
import type { FieldInfo, FieldValue } from '../../dissectors/core/field';
import type { LayerVisitor } from '../../dissectors/core/generate';
import type { Header, Layout } from '../../dissectors/core/layout';
import type { Packet } from '../../dissectors/core/packet';
import type { PartSink, Protocol } from '../../dissectors/core/protocol';
import { problemOf, treeFields } from '../../dissectors/core/tree';
import { linkType } from '../../dissectors/tables';
import type { CaptureRecord } from '../capture/record';
import { FrameLoader } from './frame-loader';
import type { FramePlace } from './frame-node';
import { HeaderReader } from './header-reader';
import { reread } from './reread';
import type { Slot, Source } from './slot';

export const problemFields: readonly FieldInfo[] = [
  treeFields.snapped,
  treeFields.shortened,
  treeFields.malformed,
];

/** What is wanted from one protocol. */
interface Plan {
  readonly header: HeaderReader;
  readonly parts?: ReadonlyMap<Layout, HeaderReader>;
  /** Protocols of one name, such as UET over UDP and over IP, count their layers together. */
  readonly layers: { count: number };
}

/** Works facts out only if a hook asks for them. Most walks ask for none. */
class LazyContext {
  record!: CaptureRecord;
  facts: PacketContext | undefined;

  constructor(
    private readonly loader: FrameLoader,
    private readonly place: FramePlace,
  ) {}

  get<T>(wanted: Fact<T>): T {
    const { loader, place, record } = this;
    if (wanted === fcsBytes) return record.fcsBytes as T;
    if (wanted === wasTrimmed && loader.wasTrimmed(place.frame, record)) return true as T;
    return (this.facts ??= loader.contextOf(place.frame, record)).get(wanted);
  }
}

export class LayerSource implements Source, PartSink {
  private readonly loader: FrameLoader;
  private readonly packet: Packet;
  private readonly context: LazyContext;
  private readonly plans = new Map<Protocol, Plan>();
  private readonly counters: Plan['layers'][];
  private readonly wantsProblem: boolean;
  /** The layer whose parts are being listed. */
  private plan!: Plan;
  private limit = 0;

  /** `copiesBytes`: values must outlast the reading of another frame. */
  constructor(
    private readonly place: FramePlace,
    readonly slots: readonly Slot[],
    private readonly copiesBytes: boolean,
  ) {
    this.loader = FrameLoader.of(place.capture);
    this.packet = this.loader.packet;
    this.context = new LazyContext(this.loader, place);
    const isWanted = (field: FieldInfo): boolean => slots.some((slot) => slot.isFor(field));
    const counters = new Map<string, Plan['layers']>();
    const { protocols } = place.capture.registry;
    for (const protocol of protocols) {
      const header = new HeaderReader(protocol, slots);
      const parts = (protocol.parts ?? [])
        .map((part) => [part, new HeaderReader(part, slots)] as const)
        .filter(([, reader]) => reader.isWanted);
      const listsParts = parts.length > 0 || protocol.values?.some(isWanted);
      if (!header.isWanted && !listsParts) continue;
      const layers = counters.get(protocol.info.name) ?? { count: 0 };
      counters.set(protocol.info.name, layers);
      this.plans.set(protocol, { header, parts: listsParts ? new Map(parts) : undefined, layers });
    }
    for (const protocol of protocols) {
      const layers = counters.get(protocol.info.name);
      if (layers && !this.plans.has(protocol))
        this.plans.set(protocol, { header: new HeaderReader(protocol, []), layers });
    }
    this.counters = [...counters.values()];
    this.wantsProblem = problemFields.some(isWanted);
  }

  fill(): void {
    const { packet, context, counters, visit } = this;
    const { capture, frame } = this.place;
    const derived = this.loader.derivedBuffers(frame);
    const { record } = reread(capture, frame);
    const { bytes, start, capturedBytes, wireBytes } = record;
    const route = linkType.lookup(record.source.linkType);
    for (let i = 0; i < counters.length; i++) counters[i].count = 0;
    context.record = record;
    context.facts = undefined;
    packet.context = context;
    if (this.copiesBytes)
      packet.dissect(bytes.slice(start, start + capturedBytes), 0, capturedBytes, wireBytes, route, visit);
    else packet.dissect(bytes, start, capturedBytes, wireBytes, route, visit);
    this.noteProblem();
    for (let i = 0; i < derived.length; i++) {
      dissectDerived(packet, derived[i], visit);
      this.noteProblem();
    }
  }

  add(part: Layout, start: number, length = part.fixedBytes): void {
    const { packet, plan, limit } = this;
    if (start < limit)
      plan
        .parts!.get(part)
        ?.read(packet.headerAt(part, start, start + length, limit), packet, plan.layers.count);
  }

  addTrailer(part: Layout, start: number): void {
    this.add(part, start);
  }

  value(field: FieldInfo, value: FieldValue): void {
    for (const slot of this.slots) if (slot.isFor(field)) slot.add(field, value, this.plan.layers.count);
  }

  branch(field: FieldInfo, value: FieldValue): PartSink {
    this.value(field, value);
    return this;
  }

  generated(field: FieldInfo, value?: FieldValue): void {
    this.value(field, value);
  }

  private readonly visit: LayerVisitor = (protocol: Protocol, header: Header) => {
    const plan = this.plans.get(protocol);
    if (plan === undefined) return;
    plan.header.read(header, this.packet, ++plan.layers.count);
    if (plan.parts === undefined || !header.present) return;
    this.plan = plan;
    this.limit = header.limit;
    protocol.listParts?.(header, this.packet, this);
  };

  private noteProblem(): void {
    const problem = this.wantsProblem && problemOf(this.packet);
    if (problem) for (const slot of this.slots) if (slot.isFor(problem)) slot.add(problem, undefined, 1);
  }
}
