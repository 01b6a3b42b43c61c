import type { Setting } from '../core/setting';

/** One value for all, and exceptions by a number such as a namespace or an interface. */
export class KeyedValue<T> {
  constructor(
    readonly usual: T,
    readonly exceptions: ReadonlyMap<number, T> = new Map(),
  ) {}

  of(key: number): T {
    return this.exceptions.size === 0 ? this.usual : (this.exceptions.get(key) ?? this.usual);
  }

  /** As the setting takes it. */
  toString(): string {
    return [this.usual, ...[...this.exceptions].map((pair) => pair.join('='))].join(',');
  }
}

/** Widens a setting to take `VALUE,KEY=VALUE,…`, where either part may be left out. */
export function keyedSetting<T>(single: Setting<T>, keyName: string, maxKey: number): Setting<KeyedValue<T>> {
  return {
    name: single.name,
    description: single.description,
    fallback: new KeyedValue(single.fallback),
    expects: `${single.expects}; exceptions may follow, as in VALUE,${keyName}=VALUE`,
    parse(text) {
      let usual: T | undefined;
      const exceptions = new Map<number, T>();
      for (const entry of text.split(',')) {
        const [, key, word] = /^(?:(\d+|0x[\da-f]+)\s*=)?(.*)$/is.exec(entry.trim())!;
        const value = single.parse(word);
        if (value === undefined || (key ? Number(key) > maxKey : usual !== undefined)) return undefined;
        if (key) exceptions.set(Number(key), value);
        else usual = value;
      }
      return new KeyedValue(usual ?? single.fallback, exceptions);
    },
  };
}
