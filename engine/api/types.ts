/** Everything that crosses between the engine and the renderer. */
import type { z } from 'zod';
import type { Severity } from '../../dissectors/core/field';
import type { TimeWindow, Track } from '../../display/track';
import type {
  CaptureSummary,
  EntropySummary,
  EpisodeSummary,
  FlowSummary,
  MessageSummary,
} from '../figures/types';
import type { Phase } from '../index/capture';
import type { PacketRow } from '../packets/inspector';
import type { Rung } from '../plots/ladder';
import type { Fact } from '../prose/facts';
import type { OPEN_SCHEMA, QUERY_SCHEMAS } from './schemas';

export type { EntropyOrder } from '../figures/entropy';
export type { ReportFormat } from '../report/formats';
export type { EntropySummary, Fact, FlowSummary, PacketRow, Rung };

export interface Page<Row> {
  readonly total: number;
  readonly rows: Row[];
}

export interface CaptureStatus {
  readonly phase: Phase;
  /** Changes whenever any other answer may have. */
  readonly revision: string;
  readonly bytesRead: number;
  readonly summary: CaptureSummary;
  readonly facts: Fact[];
  readonly extent: TimeWindow;
}

export interface FlowRow {
  readonly summary: FlowSummary;
  readonly ends: string;
  /** Null without timestamps. */
  readonly life: TimeWindow | null;
  readonly recovering: TimeWindow[];
}

export interface FlowDetail {
  readonly summary: FlowSummary;
  readonly delivery: string;
  readonly sequenceName: string;
  readonly verdict: string;
  readonly vantage: Fact;
  readonly facts: Fact[];
  readonly extent: TimeWindow;
  readonly hasEpisodes: boolean;
  readonly hasMessages: boolean;
  readonly hasEntropy: boolean;
}

export interface EpisodeRow extends EpisodeSummary {
  readonly span: TimeWindow;
}

export interface MessageRow extends MessageSummary {
  readonly span: TimeWindow;
}

export interface FieldNode {
  /** The filter name. */
  readonly name: string;
  readonly label: string;
  readonly buffer: number;
  readonly start: number;
  readonly length: number;
  /** Set for a link to another frame. */
  readonly frame?: number;
  readonly severity?: Severity;
  readonly children: FieldNode[];
}

export interface PacketDetail {
  readonly frame: number;
  readonly timeNs: number | null;
  readonly tree: FieldNode[];
  readonly buffers: { readonly title: string; readonly base64: string }[];
  /** Where the packet stands in its flow; null if it is in none. */
  readonly place: {
    readonly flow: number;
    readonly row: number;
    readonly sequence: number | null;
    readonly entropy: number | null;
    /** The row, among the flow's episodes, of one in which it is a step. */
    readonly episodeRow: number | null;
    /** That episode's steps, all at the sequence number that was lost. */
    readonly steps: { readonly frame: number; readonly timeNs: number; readonly sequence: number }[];
  } | null;
}

export interface QueryResults {
  status: CaptureStatus;
  captureTracks: Track[];
  flows: Page<FlowRow>;
  flow: FlowDetail;
  flowTracks: Track[];
  episodes: Page<EpisodeRow>;
  messages: Page<MessageRow>;
  entropy: Page<EntropySummary>;
  ladder: Page<Rung>;
  ladderRow: number;
  packets: Page<PacketRow>;
  packet: PacketDetail;
}

export type QueryName = keyof QueryResults;
export type QueryInput<Name extends QueryName> = z.input<(typeof QUERY_SCHEMAS)[Name]>;
export type QueryParams<Name extends QueryName> = z.output<(typeof QUERY_SCHEMAS)[Name]>;
export type OpenRequest = z.input<typeof OPEN_SCHEMA>;

export type ThemeChoice = 'system' | 'light' | 'dark';

export interface Sample {
  readonly file: string;
  readonly title: string;
  readonly story: string;
}

export interface AppState {
  readonly version: string;
  readonly theme: ThemeChoice;
  readonly samples: readonly Sample[];
  readonly recent: readonly { readonly path: string; readonly name: string; readonly folder: string }[];
  /** Each opening gets a new id, so that a late request never reaches the wrong capture. */
  readonly capture: { readonly id: number; readonly name: string; readonly synthetic: boolean } | null;
  /** About the app itself, such as a preferences file that could not be read. */
  readonly notice: string | null;
}

/** What the Electron shell tells the page to do. */
export type DesktopCommand =
  | { readonly name: 'refresh' | 'reload' | 'close' | 'export' }
  | { readonly name: 'problem'; readonly message: string };

/** What the Electron preload adds to the page. Under `serve` there is none. */
export interface DesktopBridge {
  chooseFile(): void;
  openDropped(file: File): void;
  /** Call once: commands are held back until the page listens. */
  onCommand(listener: (command: DesktopCommand) => void): void;
}
