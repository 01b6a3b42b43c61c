import type { Figures } from '../figures/figures';
import { FrameMatcher, type Filter } from '../filter';
import type { FlowModel } from '../flows/model';
import { FrameSet } from '../index/frame-set';
import { stepThrough } from './tasks';

export interface AppliedFilter {
  readonly filter: Filter;
  /** The frame that was selected then. */
  readonly selected?: number;
}

/** One run of a filter over the frames, which keeps up with a capture as it grows. */
export class FilterScan {
  readonly frames = new FrameSet();
  /** The ids of the flows that have a matching frame. */
  readonly flows = new Set<number>();
  scanned = 0;
  isStopped = false;
  private lastMatch = 0;
  private matcher?: { figures: Figures; matcher: FrameMatcher };

  /** `basis` and `model` are the state of the analysis that the scan began on. */
  constructor(
    private readonly applied: AppliedFilter,
    readonly basis: string,
    readonly model: FlowModel,
  ) {}

  isBehind(figures: Figures): boolean {
    return !this.isStopped && this.scanned < figures.model.frame;
  }

  step(figures: Figures): void {
    const { filter, selected = Infinity } = this.applied;
    if (this.matcher?.figures !== figures)
      this.matcher = {
        figures,
        matcher: new FrameMatcher(figures, filter, selected <= figures.model.frame ? selected : undefined),
      };
    const { matcher } = this.matcher;
    const { model } = figures;
    const visit = (index: number): void => {
      const frame = index + 1;
      if (matcher.matches(frame, this.lastMatch)) {
        this.frames.add((this.lastMatch = frame));
        const flow = model.events.flow.get(frame);
        if (flow !== 0) this.flows.add(flow);
      }
      this.scanned = frame;
    };
    stepThrough(model.frame, visit, this.scanned).next();
  }
}
