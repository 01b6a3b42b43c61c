/** What the files say about themselves, as plain data for a properties dialog. Null is unknown. */
import type { FileSet } from './file-set';
import { linkTypeName } from './link-types';
import type { CaptureInterface, SectionFacts } from './record';

export interface InterfaceDescription {
  readonly name: string | null;
  readonly description: string | null;
  readonly linkType: number;
  readonly linkTypeName: string;
  /** Null where there is no limit. */
  readonly snapLength: number | null;
  readonly resolutionNs: number;
  readonly filter: string | null;
  /** Of the frames indexed so far. */
  readonly packets: number;
  readonly dropped: number | null;
}

export interface FileDescription {
  readonly name: string;
  /** In bytes, on disk. */
  readonly size: number;
  readonly format: string | null;
  readonly compression: string | null;
  /** Of all its sections. */
  readonly comments: readonly string[];
  readonly hardware: string | null;
  readonly os: string | null;
  readonly application: string | null;
  readonly interfaces: readonly InterfaceDescription[];
}

export interface CaptureDescription {
  readonly files: readonly FileDescription[];
}

const describeInterface = (source: CaptureInterface): InterfaceDescription => ({
  name: source.name ?? null,
  description: source.description ?? null,
  linkType: source.linkType,
  linkTypeName: linkTypeName(source.linkType),
  snapLength: source.snapLength === 0 || source.snapLength === 0xffffffff ? null : source.snapLength,
  resolutionNs: source.clock.tickNs,
  filter: source.filter ?? null,
  packets: source.packets,
  dropped: source.dropped ?? null,
});

/** What several sections say, with nothing said twice. */
export function combineSections(sections: readonly SectionFacts[]): SectionFacts {
  const joined = (key: 'hardware' | 'os' | 'application'): string | undefined =>
    [...new Set(sections.flatMap((section) => section[key] || []))].join('; ') || undefined;
  return {
    comments: [...new Set(sections.flatMap((section) => section.comments))],
    hardware: joined('hardware'),
    os: joined('os'),
    application: joined('application'),
  };
}

export function describeFiles(set: FileSet): CaptureDescription {
  const files = set.files.map(({ label, stored, compression }): FileDescription => {
    const reader = set.readerOf(label.index);
    const { comments, hardware, os, application } = combineSections(reader?.sections ?? []);
    return {
      name: label.name,
      size: stored.size,
      format: reader?.format ?? null,
      compression: compression ?? null,
      comments,
      hardware: hardware ?? null,
      os: os ?? null,
      application: application ?? null,
      interfaces: reader?.interfaces.map(describeInterface) ?? [],
    };
  });
  return { files };
}
