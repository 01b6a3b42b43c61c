/** Text from a capture or a user must stay text wherever it is shown. */

const NAMED_CONTROLS: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Spells out control characters, and those that reverse the direction of writing. */
export const escapeControls = (text: string): string =>
  text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0);
    return (
      NAMED_CONTROLS[character] ??
      (code < 256 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16)}`)
    );
  });

export const escapeHtml = (text: string): string =>
  escapeControls(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const MARKDOWN_ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Safe inside a line or a table cell. `@` and `://` are broken up so that nothing turns into a link. */
export const escapeMarkdown = (text: string): string =>
  escapeControls(text).replace(
    /[&<>\\`*_[\]|#~$@]|:(?=\/\/)/g,
    (character) => MARKDOWN_ENTITIES[character] ?? `\\${character}`,
  );
