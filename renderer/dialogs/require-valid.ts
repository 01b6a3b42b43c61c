import { ask } from '../state/workspace';

/**
 * Throws for the first text that is empty or wrong. One that was stored before passes as it is: it may name
 * a field of a plugin that is not loaded now.
 */
export async function requireValid(
  texts: readonly string[],
  stored: readonly string[],
  isField = false,
): Promise<void> {
  for (const [index, text] of texts.entries()) {
    if (text.trim() === '') throw new Error(`Row ${index + 1} has no ${isField ? 'field' : 'filter'}.`);
    const problem = stored.includes(text) ? null : await ask('checkFilter', { text, isField });
    if (problem) throw new Error(`Row ${index + 1}: ${problem.message}`);
  }
}
