/**
 * Wraps a plugin's hooks so that one that fails marks its packet and harms nothing else. The objects are
 * changed in place, because the plugin's own code refers to them and views are found by identity.
 */
import { basename } from 'node:path';
import type { FieldInfo } from '../../dissectors/core/field';
import type { Header, Layout } from '../../dissectors/core/layout';
import type { Packet } from '../../dissectors/core/packet';
import type { Protocol } from '../../dissectors/core/protocol';
import { Stop } from '../../dissectors/core/stop';
import { NO_ROUTE } from '../../dissectors/core/table';
import { Traces } from '../../dissectors/core/trace';
import {
  describeThrown,
  describeValue,
  expected,
  lineIn,
  pluginError,
  valueOfType,
  type Expectation,
} from './failure';
import { rehearsalSink, rehearseLayout } from './rehearsal';
import { refusePromise, traceChecker } from './trace-guard';

type Hook = (first: unknown, second: unknown, third: unknown, fourth: unknown) => unknown;

const guarded = new WeakSet<object>();
/** The first failure since this was last cleared. Hooks run one at a time, so one place serves all. */
let failure: string | undefined;

function isNew(owner: object): boolean {
  if (guarded.has(owner)) return false;
  guarded.add(owner);
  return true;
}

/** Replaces `owner[name]`, if it is there, by a function that notes a failure and returns `fallback` for it. */
function guardHook(path: string, owner: object, name: string, wanted: Expectation, fallback?: unknown): void {
  const hooks = owner as Record<string, Hook | undefined>;
  const hook = hooks[name];
  if (hook === undefined) {
    // The walker asks whether the key is there.
    delete hooks[name];
    return;
  }
  hooks[name] = (first, second, third, fourth) => {
    try {
      const result = hook.call(owner, first, second, third, fourth);
      if (wanted.test(result)) return result;
      if (result instanceof Promise) result.catch(() => {});
      const given = result instanceof Promise ? 'a promise' : describeValue(result);
      failure ??= `${basename(path)}: ${name} returned ${given}, not ${wanted.words}`;
    } catch (thrown) {
      const line = lineIn(path, thrown);
      failure ??= `${basename(path)}${line ? `:${line}` : ''}: in ${name}: ${describeThrown(thrown)}`;
    }
    return fallback;
  };
}

function guardField(path: string, field: FieldInfo): void {
  if (!(field.print || field.explain || 'shownIf' in field || 'value' in field) || !isNew(field)) return;
  guardHook(path, field, 'print', expected.text, '');
  guardHook(path, field, 'explain', expected.textOrNothing);
  guardHook(path, field, 'shownIf', expected.truth, true);
  guardHook(path, field, 'value', valueOfType(field.type));
}

function guardLayout(path: string, layout: Layout): void {
  guardHook(path, layout, 'heading', expected.textOrNothing, '');
  for (const field of [...layout.fields, ...layout.derived]) guardField(path, field);
}

/** A failure costs the header its traces, and nothing else. */
function guardTraces(path: string, protocol: Protocol): void {
  const readTraces = protocol.readTraces?.bind(protocol);
  const check = traceChecker(path);
  if (readTraces)
    protocol.readTraces = (header, packet, traces) => {
      const before = traces.count;
      try {
        refusePromise(readTraces(header, packet, traces));
        for (let index = before; index < traces.count; index++) check(traces.list[index]);
      } catch (thrown) {
        traces.count = before;
        throw thrown;
      }
    };
  guardHook(path, protocol, 'readTraces', expected.anything);
}

/** Remembers that one header of one packet failed, from the hook that saw it to those that run later. */
class Mark {
  private packet?: Packet;
  private serial = 0;
  private start = 0;
  private reason = '';

  set(header: Header, packet: Packet, reason: string): void {
    this.packet = packet;
    this.serial = packet.serial;
    this.start = header.start;
    this.reason = reason;
  }

  get(header: Header, packet: Packet): string | undefined {
    const isSame = packet === this.packet && packet.serial === this.serial && header.start === this.start;
    return isSame ? this.reason : undefined;
  }
}

/** After a failure in these nobody knows where the payload is, so the header is kept and dissection ends. */
function markWalkingFailures(protocol: Protocol, mark: Mark): void {
  function marking<T>(
    hook: (header: Header, packet: Packet) => T,
    fallback: (header: Header) => T,
  ): typeof hook {
    return (header, packet) => {
      if (mark.get(header, packet) !== undefined) return fallback(header);
      failure = undefined;
      const result = hook(header, packet);
      if (failure === undefined) return result;
      mark.set(header, packet, failure);
      return fallback(header);
    };
  }
  // oxlint-disable-next-line typescript/unbound-method -- a guarded hook brings its own `this`
  const { accepts, instead, overruns, length, span, payloadEnd, next, quote } = protocol;
  if (accepts) protocol.accepts = marking(accepts, () => true);
  if (instead) protocol.instead = marking(instead, () => NO_ROUTE);
  if (overruns) protocol.overruns = marking(overruns, () => false);
  if (length) protocol.length = marking(length, () => protocol.fixedBytes);
  if (span) protocol.span = marking(span, (header) => header.enclosingEnd - header.start);
  if (payloadEnd) protocol.payloadEnd = marking(payloadEnd, (header) => header.end);
  if (next) protocol.next = marking(next, () => NO_ROUTE);
  if (quote) protocol.quote = marking(quote, () => undefined);
}

/** The tree and the Info text each run only some hooks. Both try all of them, so that they agree. */
function showFailures(protocol: Protocol, mark: Mark): void {
  // oxlint-disable-next-line typescript/unbound-method -- a guarded hook brings its own `this`
  const { next, quote, summary, experimental, listParts, listLeftover } = protocol;
  function failureOf(header: Header, packet: Packet): string | undefined {
    failure = mark.get(header, packet);
    if (failure !== undefined) return failure;
    rehearseLayout(protocol, header, packet);
    experimental?.(header);
    if (!packet.isQuoted) protocol.readTraces?.(header, packet, new Traces());
    listParts?.(header, packet, rehearsalSink(protocol, header, packet));
    summary?.(header, packet);
    if (packet.stop === Stop.finished) {
      quote?.(header, packet);
      next?.(header, packet);
    }
    return failure;
  }
  protocol.summary = (header, packet) => {
    const reason = failureOf(header, packet);
    if (reason === undefined) return summary?.(header, packet) ?? '';
    // Ends this walk, or an inner protocol's text would replace the news.
    mark.set(header, packet, reason);
    return `[${pluginError.title}: ${reason}]`;
  };
  protocol.listParts = (header, packet, sink) => {
    const reason = failureOf(header, packet);
    if (reason === undefined) listParts?.(header, packet, sink);
    else sink.generated(pluginError, reason);
  };
  if (!listLeftover) return;
  protocol.listLeftover = (header, packet, start, sink) => {
    failure = undefined;
    listLeftover(header, packet, start, rehearsalSink(protocol, header, packet));
    if (failure === undefined) listLeftover(header, packet, start, sink);
    else sink.generated(pluginError, failure);
  };
}

export function guardProtocol(path: string, protocol: Protocol): void {
  if (!isNew(protocol)) return;
  guardLayout(path, protocol);
  for (const part of protocol.parts ?? []) if (isNew(part)) guardLayout(path, part);
  for (const field of protocol.values ?? []) guardField(path, field);
  for (const setting of protocol.settings ?? [])
    if (isNew(setting)) guardHook(path, setting, 'parse', expected.anything);
  guardHook(path, protocol, 'accepts', expected.truth);
  guardHook(path, protocol, 'instead', expected.route);
  guardHook(path, protocol, 'overruns', expected.truth);
  guardHook(path, protocol, 'length', expected.size);
  guardHook(path, protocol, 'span', expected.size);
  guardHook(path, protocol, 'payloadEnd', expected.size);
  guardHook(path, protocol, 'next', expected.route);
  guardHook(path, protocol, 'quote', expected.quote);
  guardHook(path, protocol, 'summary', expected.text, '');
  guardHook(path, protocol, 'experimental', expected.truth, false);
  guardHook(path, protocol, 'listParts', expected.anything);
  guardHook(path, protocol, 'listLeftover', expected.anything);
  guardTraces(path, protocol);
  Object.assign(protocol, { values: [...(protocol.values ?? []), pluginError] });
  const mark = new Mark();
  showFailures(protocol, mark);
  markWalkingFailures(protocol, mark);
}
