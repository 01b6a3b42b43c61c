/** The command's output beside tshark's, for the flags that both have. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { scratchFolder, spindrift } from '../testing/command';
import { fieldFlags } from '../testing/in-process';
import { capturePath, describeWith, tshark } from '../testing/outside';

const scratch = scratchFolder();
afterAll(scratch.remove);
afterEach(() => vi.unstubAllEnvs());

const protocols = (name) => capturePath('formats/protocols', `${name}.pcap`);
const statistics = (...names) => ['-q', ...names.flatMap((name) => ['-z', name])];
const KINDS = ['eth', 'ip', 'ipv6', 'tcp', 'udp'];

function both(...flags) {
  const { status, stdout } = spindrift(...flags);
  expect(status).toBe(0);
  return [stdout, tshark(...flags)];
}

describeWith(['tshark', 'captures'], 'the same output as tshark', () => {
  const times = fieldFlags(['_ws.col.Time']);
  const calculations = [
    'AVG(frame.len)frame.len,MIN(tcp.len)tcp.len,MAX(tcp.len)tcp.len && tcp.port==179',
    'SUM(frame.time_delta)frame.time_delta,COUNT(ip.addr)ip.addr,,BYTES()tcp,FRAMES',
  ];

  test.each([
    ['summary lines, with -c counting packets read', 'arp', ['-c', '2', '-t', 'dd', 'arp.opcode', '==', '2']],
    ['tabs, with -P and bytes', 'arp', ['-T', 'tabs', '-t', 'e', '-Px', '-S', '=']],
    [
      'the time since the previous packet',
      'bgp',
      ['-Y', 'arp', '-t', 'd', ...times, '-e', 'frame.time_delta_displayed'],
    ],
    ['a local date by day of the year', 'icmp', ['-t', 'adoy', '-E', 'bom=y', ...times]],
    ['a UTC date', 'icmp', ['-t', 'ud', ...times]],
    [
      'JSON of chosen fields',
      'bgp',
      ['-T', 'json', ...['ip.addr', 'arp.opcode', 'tcp.payload'].flatMap((name) => ['-e', name])],
    ],
    ['JSON of no packets', 'arp', ['-T', 'json', '-Y', 'tcp']],
    [
      'a protocol hierarchy, in which -Y has no say',
      'vxlan-nested',
      ['-Y', 'tcp', ...statistics('io,phs,udp')],
    ],
    [
      'io,stat',
      'bgp',
      statistics(`io,stat,10,${calculations.join(',')}`, 'io,stat,0', 'io,stat,5.25', 'io,stat,0.5,tcp'),
    ],
    [
      'io,stat and conversations by the clock',
      'bgp',
      ['-t', 'ad', ...statistics('io,stat,5', 'conv,ip,tcp')],
    ],
  ])('for %s', (_, name, flags) => {
    vi.stubEnv('TZ', 'America/St_Johns');
    const [ours, theirs] = both('-r', protocols(name), ...flags);
    expect(ours).toBe(theirs);
  });

  test('for endpoints and conversations, with tunnels, fragments and quoted packets', () => {
    const merged = join(scratch.path, 'merged.pcap');
    const names = [
      'bgp',
      'vxlan-nested',
      'tcp-retransmissions',
      'icmp',
      'icmpv6',
      'ipv4-fragments',
      'dns-udp',
    ];
    execFileSync('mergecap', ['-F', 'pcap', '-w', merged, ...names.map(protocols)]);
    const flags = statistics(...KINDS.flatMap((kind) => [`conv,${kind}`, `endpoints,${kind}`]));
    // The files lie years apart, over which both programs round times in their last places.
    const [ours, theirs] = both('-r', merged, ...flags).map((text) =>
      text.replace(/\d+\.(\d{9}|\d{4}$)/gm, (seconds) => Number(seconds).toFixed(3)),
    );
    expect(ours).toBe(theirs);
  });

  test('for JSON trees, wherever both have a key', () => {
    const flags = ['-r', protocols('dns-udp'), '-T', 'json', '-x', '--no-duplicate-keys'];
    const leavesOf = (value, path) =>
      value?.constructor === Object
        ? Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, `${path}/${key}`))
        : [[path, value]];
    const [ours, theirs] = both(...flags).map((text) => new Map(leavesOf(JSON.parse(text)[0], '')));
    const layers = '/_source/layers';
    const raw = ['frame_raw', 'ip/ip.len_raw', 'ip/ip.src_raw', 'ip/ip.flags_tree/ip.flags.df_raw'];
    const shared = [...ours.keys()].filter((path) => theirs.has(path) && !path.endsWith('_raw'));
    expect([...ours.keys()].join()).toContain(`${layers}/dns/Queries/www.tcpdump.org: type A`);
    expect(shared).toContain(`${layers}/eth/eth.src_tree/eth.addr`);
    for (const path of [...shared, ...raw.map((each) => `${layers}/${each}`)])
      expect([path, ours.get(path)]).toEqual([path, theirs.get(path)]);
  });

  test('for what -w wrote', () => {
    const [input, output] = [capturePath('formats/pcapng/comments.pcapng'), join(scratch.path, 'out.pcapng')];
    const flags = fieldFlags(['frame.time_epoch', 'frame.len', 'frame.cap_len', 'frame.comment', 'eth.src']);
    expect(spindrift('-r', input, '-Y', 'frame.len < 100', '-w', output)).toMatchObject({
      status: 0,
      stdout: '',
    });
    expect(tshark('-r', output, ...flags)).toBe(tshark('-r', input, '-Y', 'frame.len < 100', ...flags));
  });
});
