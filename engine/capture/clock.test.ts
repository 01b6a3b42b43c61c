import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TickClock } from './clock';

const resolutions = Array.from({ length: 256 }, (_, resolution) => resolution);
/** Seconds are a double, so they are exact only below this. */
const MAX_SECONDS = 2n ** 52n;

test('every resolution gives the time that exact arithmetic gives', () => {
  const anyTicks = fc.oneof(fc.bigInt(0n, 2n ** 64n - 1n), fc.bigInt(0n, 2n ** 44n));
  const property = fc.property(anyTicks, fc.integer(), (wanted, offset) => {
    for (const resolution of resolutions) {
      const perSecond = (resolution & 0x80 ? 2n : 10n) ** BigInt(resolution & 0x7f);
      const ticks = wanted % (MAX_SECONDS * perSecond);
      const time = { seconds: 0, nanoseconds: 0 };
      new TickClock(resolution, offset).stamp(Number(ticks >> 32n), Number(BigInt.asUintN(32, ticks)), time);
      const exact = `${ticks / perSecond + BigInt(offset)} ${((ticks % perSecond) * 10n ** 9n) / perSecond}`;
      if (`${time.seconds} ${time.nanoseconds}` !== exact)
        expect(`${time.seconds} ${time.nanoseconds}`, `resolution ${resolution}`).toBe(exact);
    }
  });
  fc.assert(property, { seed: 4793, numRuns: 300 });
});
