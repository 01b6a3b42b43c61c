import { useEffect, useState } from 'react';
import type { ActionInput, ActionResults } from '../../engine/api/types';
import { messageOf } from '../requests/client';
import { act, useStatus } from '../state/workspace';

export interface Counted<Result> {
  /** Undefined while the engine counts; null if the user stopped it. */
  readonly result?: Result;
  readonly error?: string;
  readonly countAgain: () => void;
}

/** Runs a pass over the displayed packets, again whenever those change. */
export function useCounted<Name extends 'tally' | 'graph'>(
  name: Name,
  params: ActionInput<Name>,
): Counted<ActionResults[Name]> {
  const { display, isFollowing } = useStatus();
  const [attempts, setAttempts] = useState(0);
  const question = JSON.stringify(params);
  const key = `${question} ${display.edition} ${attempts}`;
  const [answer, setAnswer] = useState<{
    key: string;
    question: string;
    result?: ActionResults[Name];
    error?: string;
  }>();

  useEffect(() => {
    let isWanted = true;
    act(name, JSON.parse(question) as ActionInput<Name>).then(
      (result) => isWanted && setAnswer({ key, question, result }),
      (error: unknown) => isWanted && setAnswer({ key, question, error: messageOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [name, question, key]);

  // While packets keep arriving, the last count stays until the next is ready.
  const isGood = answer?.key === key || (isFollowing && answer?.question === question);
  return { ...(isGood && answer), countAgain: () => setAttempts(attempts + 1) };
}
