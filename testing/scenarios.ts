/** Random scenarios for the fabric simulator. */
import fc from 'fast-check';
import { Simulation } from '../samples/simulator/simulation';
import { STAMPS } from '../samples/simulator/stamps';

const HOSTS = 12;
const between = (min, max) => fc.integer({ min, max });
const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

const fabric = fc.record({
  spines: between(1, 4),
  hostsPerLeaf: between(1, 4),
  linkGbps: fc.constantFrom(100, 400, 800),
  linkDelayNs: between(300, 1500),
  queueBytes: between(10_000, 120_000),
  overflow: fc.constantFrom('trim', 'trim', 'drop'),
  slowSpineGbps: optional(fc.constantFrom(25, 50)),
});

const dscp = fc
  .tuple(fc.uniqueArray(between(0, 63), { minLength: 4, maxLength: 4 }), fc.boolean())
  .map(([[data, trimmed, lastHop, control], apart]) => ({
    data,
    trimmed,
    lastHop: apart ? lastHop : trimmed,
    control,
  }));

const wire = fc.record({
  ip: fc.constantFrom(4, 6),
  native: fc.boolean(),
  crc: fc.boolean(),
  vlan: optional(between(1, 4094)),
  snapLength: fc.constantFrom(128, 160, 256, 65_535),
  trimBytes: fc.constantFrom(96, 128, 206, 256, 1024),
  staleIpLength: fc.boolean(),
  dscp,
});

const transport = fc.record({
  control: fc.constantFrom('window', 'credit'),
  mtu: fc.constantFrom(1024, 2048, 4096, 8192),
  messageBytes: fc.oneof(between(3000, 70_000), fc.constantFrom(4096, 8200, 65_536)),
  entropyValues: between(1, 64),
  initialWindow: between(1, 80),
  ackEvery: between(1, 8),
});

const transfer = fc
  .record({
    // Few receivers, so that flows collide.
    to: between(0, 2),
    away: between(1, HOSTS - 1),
    bytes: fc.oneof(between(1, 5000), between(50_000, 300_000), between(50_000, 300_000)),
    startNs: between(0, 3000),
    rounds: between(1, 3),
  })
  .map(({ away, ...rest }) => ({ ...rest, from: (rest.to + away) % HOSTS }));

export const anyScenario = fc.record({
  seed: fc.integer(),
  fabric,
  wire,
  transport,
  transfers: fc.array(transfer, { minLength: 1, maxLength: 6 }),
  tap: fc.constantFrom('senders', 'receivers'),
});

/** With as little change to the wire as gives the stamp a place. */
export function stampedWith(stamp, scenario) {
  const carrier = STAMPS[stamp].place === 'ipv6' ? { ip: 6 } : { native: false };
  return { ...scenario, wire: { ...scenario.wire, ...carrier, stamp } };
}

export const placeOf = ({ at }) => `${at.nodeName} ${at.portName}`;

export function simulate(scenario) {
  const simulation = new Simulation(scenario);
  const bytes = Buffer.concat([...simulation.run()]);
  return { bytes, truth: simulation.truth(), hops: simulation.hopTruth() };
}
