/**
 * Finds the conditions whose hop fields must all be those of one hop: `hop.node == 100 && hop.delay > 2us` asks
 * about node 100's delay. `any`, `all`, `!`, `#` and the functions over many values speak of the whole packet.
 */
import { perHopNames } from '../packets/hop-fields';
import type { Call, Condition, Term, Word } from './syntax';

const OVER_ALL_VALUES = new Set(['count', 'min', 'max']);

export const looksAtAllHops = (call: Call): boolean => OVER_ALL_VALUES.has(call.callee.text);

export const isOfOneHop = (word: Word): boolean =>
  !word.layers && !word.selected && perHopNames.has(word.text.replace(/^\./, ''));

function wordsIn(term: Term): number {
  switch (term.kind) {
    case 'word':
      return Number(isOfOneHop(term));
    case 'call':
      return looksAtAllHops(term) ? 0 : term.inputs.reduce((sum, input) => sum + wordsIn(input), 0);
    case 'arithmetic':
      return wordsIn(term.left) + wordsIn(term.right);
    case 'negative':
    case 'slice':
      return wordsIn(term.inner);
    default:
      return 0;
  }
}

/** How many fields in it would follow the hop of an enclosing condition. */
export function hopWordsIn(condition: Condition): number {
  switch (condition.kind) {
    case 'not':
      return 0;
    case 'presence':
      return wordsIn(condition.term);
    case 'comparison':
      return condition.quantifier ? 0 : wordsIn(condition.left) + wordsIn(condition.right);
    case 'membership':
      return condition.quantifier ? 0 : wordsIn(condition.left);
    default:
      return condition.parts.reduce((sum, part) => sum + hopWordsIn(part), 0);
  }
}

/** `hop.node != 1 && hop.node != 2` picks no hop out. It keeps its meaning, that the packet avoids both. */
function picksHop(condition: Condition): boolean {
  if ('parts' in condition) return condition.parts.some(picksHop);
  const isOfEveryHop = condition.kind === 'comparison' && ['!=', '==='].includes(condition.relation);
  return hopWordsIn(condition) > (isOfEveryHop ? 1 : 0);
}

export function needsOneHop(condition: Condition): boolean {
  if (!('parts' in condition)) return hopWordsIn(condition) > 1;
  if (condition.kind !== '&&') return false;
  return condition.parts.filter((part) => hopWordsIn(part) > 0).length > 1 && picksHop(condition);
}
