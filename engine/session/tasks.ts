import type { TaskName, TaskProgress } from '../api/types';

/** Long work, which yields how far it is every few milliseconds. `isWaiting`: it can do no more until a call comes. */
export type Steps<Result> = Generator<{ done: number; total: number; isWaiting?: boolean }, Result>;

/** Calls wait no longer than about this for a task to make way. */
const SLICE_MS = 15;
/** Reading the clock costs about as much as the cheapest visit. */
const VISITS_PER_CLOCK_READ = 16;

/** Visits 0 up to `total`, or until a visit returns true. Returns where it ended. */
export function* stepThrough(
  total: number,
  visit: (index: number) => boolean | void,
  from = 0,
): Steps<number> {
  let deadline = performance.now() + SLICE_MS;
  for (let index = from; index < total; index++) {
    if (visit(index) === true) return index;
    if (index % VISITS_PER_CLOCK_READ !== 0 || performance.now() < deadline) continue;
    yield { done: index + 1, total };
    deadline = performance.now() + SLICE_MS;
  }
  return total;
}

interface Running {
  readonly steps: Steps<unknown>;
  progress: TaskProgress;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** At most one task of each name: a newer one replaces it. */
export class Tasks {
  /** Counts the tasks that have ended with a result. */
  finished = 0;
  private readonly running = new Map<TaskName, Running>();

  get progress(): TaskProgress[] {
    return [...this.running.values()].map((task) => task.progress);
  }

  /** Resolves to null if the task is stopped or replaced. */
  start<Result>(name: TaskName, steps: Steps<Result>): Promise<Result | null> {
    this.stop(name);
    return new Promise((resolve, reject) =>
      this.running.set(name, { steps, progress: { name, done: 0, total: 0 }, resolve, reject }),
    );
  }

  stop(name: TaskName): void {
    this.running.get(name)?.resolve(null);
    this.running.delete(name);
  }

  /** Gives a turn to each task that may run now. False if none of them can go on. */
  step(mayRun: (name: TaskName) => boolean): boolean {
    let hasMore = false;
    for (const [name, task] of this.running) {
      if (!mayRun(name)) continue;
      try {
        const next = task.steps.next();
        if (!next.done) {
          task.progress = { name, done: next.value.done, total: next.value.total };
          hasMore ||= !next.value.isWaiting;
          continue;
        }
        this.finished++;
        task.resolve(next.value);
      } catch (error) {
        task.reject(error);
      }
      this.running.delete(name);
    }
    return hasMore;
  }
}
