/** Checks what a plugin's `readTraces` gives, and shields the indexing from its learner. */
import { basename } from 'node:path';
import {
  Hop,
  MAX_HOPS,
  type Guess,
  type Trace,
  type TraceFormat,
  type TraceLearner,
} from '../../dissectors/core/trace';
import { TRACE_KINDS } from '../telemetry/tables';
import { describeThrown, describeValue, lineIn } from './failure';

/** Ends a hook that makes a new format for every packet. */
const MAX_FORMATS = 16;
const HOP_KEYS = Object.keys(new Hop()) as Exclude<keyof Hop, 'clear'>[];
const TRACE_NUMBERS = [
  'scope',
  'pathId',
  'missing',
  'subjectRoute',
  'subjectStart',
  'subjectEnd',
  'bucket',
  'locator',
] as const;
const QUEUE_UNITS = new Set(['bytes', 'packets', 'buffers', 'raw']);

const guardedFormats = new WeakMap<TraceFormat, TraceFormat>();

function demand(holds: boolean, name: string, value: unknown, wanted: string): void {
  if (!holds) throw new Error(`${name} is ${describeValue(value)}, not ${wanted}`);
}

function demandNumber(name: string, value: unknown): void {
  const holds = typeof value === 'number' && !(Math.abs(value) > Number.MAX_SAFE_INTEGER);
  demand(holds, name, value, 'a number within 53 bits, or NaN');
}

const isGuess = (guess: Partial<Guess> | undefined): boolean =>
  typeof guess?.message === 'string' &&
  typeof guess.setting?.name === 'string' &&
  (guess.suggestions ?? []).every((each) => typeof each === 'string');

/** A learner that has failed is asked nothing more, and concludes only that it failed. */
function guardedLearner(path: string, create: () => TraceLearner): TraceLearner {
  let failure: string | undefined;
  let learner: TraceLearner | undefined;
  function fail(hook: string, thrown: unknown): void {
    const line = lineIn(path, thrown);
    failure = `${basename(path)}${line ? `:${line}` : ''}: in ${hook}: ${describeThrown(thrown)}`;
  }
  try {
    learner = create();
  } catch (thrown) {
    fail('createLearner', thrown);
  }
  return {
    observe(trace, seconds, ns) {
      try {
        if (failure !== undefined) return;
        refusePromise(learner!.observe(trace, seconds, ns));
      } catch (thrown) {
        fail('observe', thrown);
      }
    },
    conclude(known) {
      try {
        if (failure === undefined) {
          const { changed, guesses } = refusePromise(learner!.conclude(known));
          demand(Array.isArray(guesses) && guesses.every(isGuess), 'guesses', guesses, 'a list of guesses');
          return { changed, guesses };
        }
      } catch (thrown) {
        fail('conclude', thrown);
      }
      return { changed: false, guesses: [], failure };
    },
  };
}

export function refusePromise<T>(result: T): T {
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new Error('it returned a promise');
}

function checkValues(trace: Trace): void {
  const { kind, queueUnit, count, hops } = trace;
  demand(TRACE_KINDS.includes(kind), 'kind', kind, 'a kind of trace');
  demand(QUEUE_UNITS.has(queueUnit), 'queueUnit', queueUnit, 'a unit of queue depth');
  demand(
    Number.isInteger(count) && count >= 0 && count <= Math.min(MAX_HOPS, hops.length),
    'count',
    count,
    'what addHop left',
  );
  for (const key of ['problem', 'signal'] as const)
    demand(typeof trace[key] === 'string', key, trace[key], 'text');
  for (const key of ['timeWrapNs', 'txBytesWrap'] as const)
    demand(typeof trace[key] === 'number' && trace[key] > 0, key, trace[key], 'a positive number');
  for (const key of TRACE_NUMBERS) demandNumber(key, trace[key]);
  for (let index = 0; index < count; index++) for (const key of HOP_KEYS) demandNumber(key, hops[index][key]);
}

/** Its function throws at a trace that the engine could not take, and puts a guarded format in place of the plugin's. */
export function traceChecker(path: string): (trace: Trace) => void {
  let formats = 0;
  return (trace) => {
    checkValues(trace);
    const { format } = trace;
    let guarded = guardedFormats.get(format);
    if (!guarded) {
      const isFormat =
        typeof format?.name === 'string' &&
        typeof format.title === 'string' &&
        Array.isArray(format.settings);
      demand(isFormat, 'the format', format, 'an object with a name, a title and settings');
      if (++formats > MAX_FORMATS)
        throw new Error(`it has more than ${MAX_FORMATS} formats. Declare each once, outside the hook`);
      guarded = { name: format.name, title: format.title, settings: format.settings };
      if (format.createLearner)
        guarded.createLearner = (settings) =>
          guardedLearner(path, () => refusePromise(format.createLearner!(settings)));
      guardedFormats.set(format, guarded);
    }
    trace.format = guarded;
  };
}
