/** Names the files that get opened by mistake, and says what to do with each. */

const CONVERT = 'Convert it with: editcap -F pcapng IN OUT';
const UNPACK = 'Unpack it and open the capture inside.';
const decompress = (tool: string): string => `Decompress it first (${tool} -d).`;

/** Signatures are matched against the file's first bytes as Latin-1 text. */
const SIGNATURES: readonly (readonly [signature: string | RegExp, description: string, advice: string])[] = [
  ['\x02\x21\x4c\x18', 'compressed with legacy lz4', decompress('lz4')],
  ['BZh', 'compressed with bzip2', decompress('bzip2')],
  ['\xfd7zXZ\0', 'compressed with xz', decompress('xz')],
  ['snoop\0\0\0', 'a Solaris snoop capture', CONVERT],
  [/^(GMBU|RTSS)/, 'a Microsoft Network Monitor capture', CONVERT],
  ['\x7fver', 'an Omnipeek capture', CONVERT],
  ['XCP\0', 'a Sniffer for Windows capture', CONVERT],
  ['TRSNIFF data', 'a Sniffer for DOS capture', CONVERT],
  ['ObserverPktBuffer', 'a Viavi Observer capture', CONVERT],
  ['btsnoop\0', 'a Bluetooth HCI log (btsnoop)', 'It holds no fabric traffic.'],
  ['PK\x03\x04', 'a zip archive', UNPACK],
  [/^.{257}ustar/s, 'a tar archive', UNPACK],
  ['version https://git-lfs', 'a Git LFS pointer', 'Fetch the capture itself with: git lfs pull'],
  [/^(\xef\xbb\xbf)?\s*<(!doctype|html)/i, 'a web page (HTML)', 'Download the capture again.'],
  [
    /^(\r\n\r\r\r\n|\r\n\r\r\n|\n\r\n)/,
    'a pcapng file that was changed by a text-mode transfer',
    'Copy it again in binary mode.',
  ],
  [
    /^(\xff\xfe|\xfe\xff)/,
    'UTF-16 text, as when binary output goes through a PowerShell ">"',
    'Capture again with -w FILE.',
  ],
  [/^\s*(0x)?[\da-f]{4,8}:?\s+([\da-f]{2} ?){4}/im, 'a hex dump', 'Convert it with: text2pcap IN OUT'],
];

/** These formats have no signature. */
const EXTENSIONS: readonly (readonly [extension: string, description: string, advice: string])[] = [
  ['.etl', 'a Windows event trace (ETL)', 'Convert it with etl2pcapng or pktmon.'],
];

/** Completes the sentence "<file> is …". */
export function describeForeignFile(name: string, firstBytes: Uint8Array): string {
  if (firstBytes.length === 0) return 'empty. Nothing was captured, or the copy failed.';
  const text = String.fromCharCode(...firstBytes);
  const known =
    SIGNATURES.find(([signature]) =>
      typeof signature === 'string' ? text.startsWith(signature) : signature.test(text),
    ) ?? EXTENSIONS.find(([extension]) => name.toLowerCase().endsWith(extension));
  return known ? `${known[1]}. ${known[2]}` : 'not a pcap or pcapng capture, nor ERF.';
}
