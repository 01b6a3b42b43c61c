/** tshark takes most of a second to start, so it reads many files joined into one. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../../testing/command';
import { fieldFlags, inspect, tabulate } from '../../testing/in-process';
import { capturePath, capturesIn, describeWith, tshark } from '../../testing/outside';
import { fieldCatalogue } from './catalogue';

const FOLDERS = ['pcap', 'pcapng', 'pcapng-suite', 'linktypes', 'made', 'protocols'];
/** tshark refuses link type 247, takes ERF's times and lengths from inside the record, and overflows on picoseconds. */
const NOT_COMPARABLE = /infiniband-247|erf-|tsoffset/;

const FRAME_FIELDS = ['frame.time_epoch', 'frame.len', 'frame.cap_len', 'frame.comment'];
const SHARED_LAYERS = /^(eth|vlan|ieee8021a[dh]|ip|ipv6|ah|udp|tcp)\./;
const OWN_NAMES = /^ip\.opt(\.data)?$|sack_[lr]e_raw$/;
/** tshark would find more Ethernet and IP headers inside these. */
const UNDECODED = ['gre', 'vxlan', 'geneve', 'icmp', 'icmpv6', 'mpls', 'sflow', 'llc'];

/** The differences that docs/protocols.md lists. `ours` and `theirs` are one frame's values by name. */
function differsByDesign(name, ours, theirs, file) {
  const isFragment = /1/.test(ours['ip.flags.mf']) || ours['ipv6.fraghdr.ident'] !== '';
  if (/^(udp|tcp)\./.test(name) && isFragment) return true;
  if (/^eth\.(padding|trailer)$/.test(name)) return ours['ip.version'] === '' || theirs['eth.fcs'] !== '';
  if (/^ip\.(dst|addr)$/.test(name)) return /\b(131|137)\b/.test(ours['ip.opt.type']);
  if (name === 'tcp.len') return Number(ours['ip.len']) + 14 > Number(ours['frame.len']);
  if (/^tcp\.(flags\.(ae|cwr|ece)|options\.unknown)/.test(name)) return file.includes('accecn');
  return name === 'ipv6.opt.padn' && theirs[name].includes('<none>');
}

describeWith(['captures', 'tshark'], 'tshark', () => {
  const files = FOLDERS.flatMap((folder) =>
    capturesIn(`formats/${folder}`, /\.(pcap|pcapng|cap|ntar)$/).map((name) =>
      capturePath('formats', folder, name),
    ),
  ).filter((path) => !NOT_COMPARABLE.test(path));
  const layerFields = [...fieldCatalogue()]
    .filter(([name, { type }]) => SHARED_LAYERS.test(name) && !OWN_NAMES.test(name) && type !== 'protocol')
    .map(([name]) => name);
  const names = [...FRAME_FIELDS, ...layerFields];
  const folder = scratchFolder();
  const frames = [];

  const byName = (keys) => (row) => Object.fromEntries(keys.map((key, i) => [key, row[i]]));

  function readBoth(paths, joined) {
    const flags = UNDECODED.flatMap((name) => ['--disable-protocol', name]);
    const theirNames = [...names, 'eth.fcs'];
    const output = tshark('-r', joined, '-o', 'ip.defragment:FALSE', ...flags, ...fieldFlags(theirNames));
    const theirs = tabulate(output).map(byName(theirNames));
    const ourNames = [...names, 'frame.number', 'frame.link_type'];
    const ours = paths.flatMap((file) =>
      inspect(file)
        .fields(...ourNames)
        .map((row) => ({ file, ours: byName(ourNames)(row) })),
    );
    expect(ours).toHaveLength(theirs.length);
    frames.push(...ours.map((frame, i) => ({ ...frame, theirs: theirs[i] })));
  }

  beforeAll(() => {
    const pcapng = files.filter((path) => readFileSync(path)[0] === 0x0a);
    const pcap = files.filter((path) => !pcapng.includes(path));
    const [sections, merged] = ['sections', 'merged'].map((name) => join(folder.path, name));
    writeFileSync(sections, Buffer.concat(pcapng.map((path) => readFileSync(path))));
    execFileSync('mergecap', ['-a', '-I', 'none', '-w', merged, ...pcap]);
    readBoth(pcapng, sections);
    readBoth(pcap, merged);
  });
  afterAll(folder.remove);

  const differences = (among, fields) =>
    among.flatMap(({ file, ours, theirs }) =>
      fields
        .filter((name) => ours[name] !== theirs[name] && !differsByDesign(name, ours, theirs, file))
        .map(
          (name) => `${file} frame ${ours['frame.number']} ${name}: "${ours[name]}", not "${theirs[name]}"`,
        ),
    );

  test(`gives the same frames, times and lengths in ${files.length} files`, () => {
    expect(differences(frames, FRAME_FIELDS).slice(0, 20)).toEqual([]);
  });

  test(`prints the same for ${layerFields.length} fields of Ethernet frames`, () => {
    // 0xd28b is a switch's timestamp header, behind which tshark finds IP.
    const decoded = frames.filter(
      ({ ours }) => ours['frame.link_type'] === '1' && ours['eth.type'] !== '0xd28b',
    );
    expect(decoded.length).toBeGreaterThan(1000);
    expect(differences(decoded, layerFields).slice(0, 20)).toEqual([]);
  });

  test('gives the same relative times where time steps back', () => {
    const path = capturePath('formats/damaged/time-backwards.pcap');
    const times = ['frame.number', 'frame.time_relative', 'frame.time_delta'];
    expect(inspect(path).fields(...times)).toEqual(tabulate(tshark('-r', path, ...fieldFlags(times))));
  });
});

describeWith(['captures'], 'where tshark is no guide', () => {
  test('offsets and picosecond ticks give the times that the file was made with', () => {
    const times = inspect(capturePath('formats/made/tsoffset.pcapng')).fields('frame.time_epoch');
    expect(times.flat()).toEqual(['1760000001.500000000', '1760000002.000000000', '1760000003.123456789']);
  });

  test.each([
    ...capturesIn('formats/linktypes').map((name) => `linktypes/${name}`),
    'made/erf-ethernet.pcap',
    'made/erf-infiniband.pcap',
    'made/infiniband-247.pcap',
  ])('%s is listed undecoded, and its link type is named', (file) => {
    const { frames, notices } = inspect(capturePath('formats', file));
    expect(new Set(frames.map(({ row }) => row.info))).toEqual(new Set(['Not decoded']));
    expect(notices).toEqual([{ severity: 'note', message: expect.stringMatching(/^Link type \d+ is not/) }]);
  });
});
