import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import {
  bgpMessages,
  clientHello,
  datagrams,
  dnsResponse,
  httpMessages,
  serverHello,
  tlsRecord,
  withLength,
} from '../../testing/application-literals';
import { scratchFolder } from '../../testing/command';
import { fieldFlags, inspect, tabulate } from '../../testing/in-process';
import { bytesOf, decode, hex, overIpv4, udpDatagram } from '../../testing/literal-frames';
import { describeWith, tshark } from '../../testing/outside';
import { pcapOf } from '../../testing/packets';
import { conversation, segment } from '../../testing/tcp-packets';

const overUdp = (port, message) => overIpv4(17, udpDatagram(port, message));
const fromPort = (source, destination, message) =>
  overIpv4(17, hex(source, 2), hex(destination, 2), hex(8 + message.length, 2), '0000', message);
const fileOf = (segments, options?) => pcapOf(segments.map(segment), options);
const reply = (data) => ({ back: true, data });
/** The Info lines after the handshake, with TCP's own cut down to its note. */
const infoOf = (file, ...settings) =>
  inspect(file, ...settings)
    .frames.slice(3)
    .map(({ row }) => row.info.replace(/\d+ → .*Len=\d+ ?/, ''));
const PART = '[TCP segment of a reassembled PDU]';

const STREAMS = {
  bgp: [179, 'bgp.type', bytesOf(...Object.values(bgpMessages))],
  dns: [53, 'dns.mx.mail_exchange', bytesOf(withLength(dnsResponse), withLength(dnsResponse))],
  http: [
    80,
    'http.response.code',
    Buffer.from(httpMessages.sized + httpMessages.chunked + httpMessages.sized),
  ],
  tls: [443, 'tls.record.length', bytesOf(clientHello, tlsRecord(20, '01'), tlsRecord(23, 'ab'.repeat(40)))],
};

describeWith(['tshark'], 'messages that the reference captures lack', () => {
  const folder = scratchFolder();
  afterAll(folder.remove);
  const FIELDS =
    `dns.cname dns.mx.mail_exchange dns.txt dns.soa.rname dns.soa.minimum_ttl dns.srv.service dns.srv.name
    dns.srv.port dns.ptr.domain_name dns.aaaa dns.resp.name dns.resp.class dns.resp.cache_flush dns.svcb.targetname
    bfd.diag bfd.auth.password ntp.xmt ntp.rec ntp.keyid ntp.mac ptp.v2.correction.ns ptp.v2.correction.subns
    ptp.v2.pdrs.requestingportidentity dhcp.option.hostname dhcp.hw.mac_addr dhcp.option.type
    dhcp.option.agent_information_option.agent_circuit_id dhcpv6.msgtype dhcpv6.peeraddr dhcpv6.elapsed_time
    bgp.type bgp.nlri_prefix bgp.prefix_length bgp.nlri_path_id bgp.mp_reach_nlri_ipv6_prefix
    bgp.mp_unreach_nlri_ipv6_prefix bgp.update.path_attribute.as_path_segment.as4
    bgp.update.path_attribute.community_value bgp.update.path_attribute.community_wellknown
    bgp.update.path_attribute.aggregator_as bgp.update.path_attribute.mp_reach_nlri.next_hop.ipv6.link_local
    bgp.large_communities.ldp2 bgp.ext_com.value_an4 bgp.evpn.nlri.mac_addr bgp.evpn.nlri.ip.addr
    bgp.notify.communication bgp.route_refresh.safi tls.handshake.extensions_server_name
    tls.handshake.extensions_alpn_str tls.handshake.extensions.supported_version tls.handshake.ciphersuite
    tls.record.opaque_type http.request.uri.query http.request.full_uri http.cookie http.response.code
    http.time http.request_in dns.qry.name
    http.content_length http.transfer_encoding tcp.reassembled.length`.split(/\s+/);

  test('give the values that tshark gives', () => {
    const { get, chunked, sized } = httpMessages;
    const streams = [
      conversation(179, ...Object.values(bgpMessages)),
      conversation(
        443,
        clientHello.subarray(0, 30),
        clientHello.subarray(30),
        reply(serverHello),
        tlsRecord(23, 'abcd'),
      ),
      conversation(80, get, reply(chunked), get, reply(sized.slice(0, -5)), reply(sized.slice(-5))),
    ];
    const path = join(folder.path, 'messages.pcap');
    const udp = Object.entries(datagrams).map(([port, message]) => ({
      bytes: overUdp(Number(port), message),
    }));
    writeFileSync(path, pcapOf([...udp, ...streams.flat().map(segment)]));
    const named = (rows) =>
      rows.map((row) =>
        Object.fromEntries(FIELDS.map((name, i) => [name, row[i]]).filter(([, value]) => value)),
      );
    const theirs = named(tabulate(tshark('-r', path, ...fieldFlags(FIELDS))));
    expect(named(inspect(path).fields(...FIELDS))).toEqual(theirs);
    expect(FIELDS.filter((name) => !theirs.some((row) => name in row))).toEqual([]);
  }, 60_000);
});

describe('a stream', () => {
  test.each(Object.keys(STREAMS))('of %s gives the same messages however it is cut', (key) => {
    const [port, field, bytes] = STREAMS[key];
    function valuesWith(cuts) {
      const edges = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
      const pieces = edges.slice(1).map((end, i) => bytes.subarray(edges[i], end));
      const rows = inspect(fileOf(conversation(port, ...pieces))).fields(field, '_ws.malformed');
      return rows.flat().filter(Boolean).join();
    }
    const whole = valuesWith([]);
    expect(whole).toMatch(/^[^_]+,[^_]+$/);
    const cuts = fc.uniqueArray(fc.integer({ min: 12, max: bytes.length - 1 }), {
      maxLength: 25,
      size: 'max',
    });
    fc.assert(
      fc.property(cuts, (some) => {
        expect(valuesWith(some)).toBe(whole);
      }),
      { seed: 80, numRuns: 12 },
    );
  });

  test('is reassembled around a late segment, and a resend is not decoded twice', () => {
    const all = conversation(443, ...[0, 40, 80].map((at) => clientHello.subarray(at, at + 40)));
    const [first, second, third] = all.splice(3);
    const info = infoOf(fileOf([...all, first, third, second, { ...first, ms: 500 }]));
    expect(info[2]).toBe('[TCP Out-Of-Order] Client Hello (SNI=example.com)');
    expect(info[3]).toMatch(/\[TCP Retransmission\] $/);
  });

  test('that is joined mid-message shows a continuation, then finds its feet', () => {
    const { update, keepalive } = bgpMessages;
    expect(infoOf(fileOf(conversation(179, bytesOf(update.subarray(30), keepalive))))).toEqual([
      'Continuation, KEEPALIVE Message',
    ]);
    expect(infoOf(fileOf(conversation(443, clientHello.subarray(20), tlsRecord(23, '00'))))).toEqual([
      'Continuation',
      'Application Data',
    ]);
    expect(infoOf(fileOf(conversation(80, 'GET the rest of a body\r\n')))).toEqual(['[Continuation]']);
  });

  test('that the snapshot length cut is decoded as far as it goes, and is not malformed', () => {
    const file = fileOf(conversation(443, clientHello, tlsRecord(23, '00'.repeat(200))), { snapLength: 130 });
    expect(infoOf(file)).toEqual([
      'Client Hello (SNI=example.com) [Cut by the snapshot length]',
      'Application Data [Cut by the snapshot length]',
    ]);
  });

  test('without reassembly shows a message in its first segment', () => {
    const file = fileOf(conversation(80, httpMessages.sized.slice(0, -12), httpMessages.sized.slice(-12)));
    expect(infoOf(file)).toEqual([PART, 'HTTP/1.1 404 Not Found']);
    expect(infoOf(file, 'tcp.desegment_tcp_streams:false')).toEqual([
      'HTTP/1.1 404 Not Found [Continues in a later segment]',
      '[Continuation]',
    ]);
  });

  test('does not wait for a body past the limit, or one that HEAD rules out', () => {
    const { get, head, headAnswer } = httpMessages;
    const large = conversation(80, 'HTTP/1.1 200 OK\r\nContent-Length: 2000000\r\n\r\n', get);
    expect(infoOf(fileOf(large))).toEqual([
      'HTTP/1.1 200 OK [Continues in a later segment]',
      '[Continuation]',
    ]);
    expect(infoOf(fileOf(conversation(80, head, reply(headAnswer))))).toEqual([
      'HEAD / HTTP/1.1',
      'HTTP/1.1 200 OK',
    ]);
  });

  test('on any port is known by how it opens', () => {
    const columns = [clientHello, httpMessages.get, 'SSH-2.0-x\r\n', 'hello, world'].map(
      (opening) => inspect(fileOf(conversation(7777, opening))).frames[3].row.protocol,
    );
    expect(columns).toEqual(['TLS', 'HTTP', 'SSH', 'TCP']);
  });
});

describe('bad input', () => {
  test.each([
    ['points to itself', 'c00c'],
    ['loops through a label', '0161 c00c'],
    ['points past the message', 'ffff'],
  ])('a DNS name that %s is malformed', (_, name) => {
    const { summary, fields } = decode(
      overUdp(53, bytesOf('0001 0100 0001 0000 0000 0000', name, '0001 0001')),
    );
    expect([summary.info, fields['dns.id']]).toEqual(['Standard query 0x0001 [Malformed packet]', '0x0001']);
  });

  test.each(Object.keys(datagrams).map(Number))('RoCE from the source port %d stays RoCE', (port) => {
    expect(decode(fromPort(port, 4791, datagrams[port])).summary.protocol).toBe('RoCEv2');
    expect(decode(fromPort(port, 9, bytesOf('ff'.repeat(300)))).summary.protocol).toBe('UDP');
  });

  test('a reply is known by its source port', () => {
    expect([53, 123].map((port) => decode(fromPort(port, 50_000, datagrams[port])).summary.protocol)).toEqual(
      ['DNS', 'NTP'],
    );
  });

  const frames = [
    ...Object.entries(datagrams).map(([port, message]) => overUdp(Number(port), message)),
    ...Object.values(STREAMS).map(([port, , data]) => segment({ ports: [40_000, port], data }).bytes),
  ];

  test('a message that the snapshot length cut is never malformed', () => {
    for (const whole of frames) {
      for (let length = 43; length < whole.length; length += 3) {
        const { fields } = decode(whole.subarray(0, length), { wireBytes: whole.length });
        expect(
          fields['_ws.malformed'],
          `${fields['udp.dstport'] ?? fields['tcp.dstport']} at ${length}`,
        ).toBeUndefined();
      }
    }
  });

  test('mutated messages give trees that stay inside their bytes', () => {
    const mutated = fc
      .tuple(fc.constantFrom(...frames), fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 }))
      .map(([valid, changes]) => {
        const bytes = valid.slice();
        for (const [at, value] of changes) bytes[38 + (at % (bytes.length - 38))] = value;
        return { bytes };
      });
    const property = fc.property(fc.array(mutated, { minLength: 60, maxLength: 60 }), (some) => {
      for (const { tree, buffers, row } of inspect(pcapOf(some)).frames) {
        const isInside = (node) =>
          node.start >= 0 &&
          node.start + node.length <= buffers[node.buffer].bytes.length &&
          node.children.every(isInside);
        expect(tree.every(isInside) && !/undefined|NaN/.test(row.info), row.info).toBe(true);
      }
    });
    fc.assert(property, { seed: 53, numRuns: 12 });
  });
});
