import { Packet } from '../../dissectors/core/packet';
import type { Registry } from '../../dissectors/core/registry';
import { linkType } from '../../dissectors/tables';
import type { RecordReader } from '../capture/record';
import { EchoAnalyzer } from '../echoes/analyzer';
import type { Analyzer } from '../flows/analyzer';
import { builtInAnalyzers } from '../flows/analyzers';
import { FlowModel } from '../flows/model';
import type { TrimRules } from '../flows/trimming';
import { FragmentAnalyzer } from '../fragments/analyzer';
import type { FrameTable } from './frames';

/** One streaming read of a file, from records through dissectors to the flow model. */
export class Pass {
  readonly model: FlowModel;
  readonly analyzers: readonly Analyzer[];
  private readonly packet: Packet;
  private readonly fragments: FragmentAnalyzer;
  /** All but `fragments`, which sees every packet first. */
  private readonly takers: readonly Analyzer[];

  /** Frames that `frames` already holds, from an earlier pass, are only analysed. */
  constructor(
    readonly reader: RecordReader,
    private readonly frames: FrameTable,
    registry: Registry,
    trimRules: TrimRules,
  ) {
    const packet = (this.packet = new Packet(registry));
    const model = (this.model = new FlowModel(frames, packet.network));
    const transports = builtInAnalyzers.map((definition) => definition.create({ packet, model, trimRules }));
    this.fragments = new FragmentAnalyzer(packet, model);
    this.takers = [...transports, new EchoAnalyzer(packet, model, reader.record)];
    this.analyzers = [this.fragments, ...this.takers];
  }

  /** Reads until `lastFrame` is done. False if the file ended first. Nothing is allocated per packet. */
  readUpTo(lastFrame: number): boolean {
    const { reader, frames, packet, model, fragments, takers } = this;
    const { record } = reader;
    while (model.frame < lastFrame) {
      if (!reader.next()) return false;
      if (model.frame === frames.count) frames.add(record);
      const wireBytes = frames.wireBytes.get(model.frame + 1);
      packet.declaredFcsBytes = record.fcsBytes ?? -1;
      packet.dissect(
        record.bytes,
        record.start,
        record.capturedBytes,
        wireBytes,
        linkType.lookup(record.source.linkType),
      );
      if (!model.advance(record.bytes) || fragments.onPacket()) continue;
      for (let i = 0; i < takers.length; i++) if (takers[i].onPacket()) break;
    }
    return true;
  }

  finish(): void {
    for (const analyzer of this.analyzers) analyzer.finish?.();
  }
}
