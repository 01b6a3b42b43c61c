import { bytes, rest, uint } from '../core';
import { group, namedFields, text, type Cursor, type SizedField } from './cursor';
import {
  CIPHER_SUITE_NAMES,
  EXTENSION_NAMES,
  GROUP_NAMES,
  HANDSHAKE_NAMES,
  VERSION_NAMES,
} from './tls-names';

export const HandshakeType = { clientHello: 1, serverHello: 2, certificate: 11 } as const;
export const SUPPORTED_VERSIONS = 43;
export const RANDOM_BYTES = 32;

const length = (bits: number, of: string): ReturnType<typeof uint> =>
  uint(bits, `Length of the ${of}`, { unit: 'bytes' });
const version = { names: VERSION_NAMES, hex: 4 };

const f = namedFields('tls.handshake', {
  message: { ...group('Handshake message'), name: 'tls.handshake' },
  type: uint(8, 'Type', { names: HANDSHAKE_NAMES }),
  length: length(24, 'message'),
  body: rest('Not decoded'),
  version: uint(16, 'Version', version),
  random: bytes(RANDOM_BYTES, 'Random'),
  session_id_length: length(8, 'session id'),
  session_id: rest('Session id'),
  cipher_suites_length: length(16, 'cipher suites'),
  ciphersuites: group('Cipher suites'),
  ciphersuite: uint(16, 'Cipher suite', { names: CIPHER_SUITE_NAMES, hex: 4 }),
  comp_methods_length: length(8, 'compression methods'),
  comp_method: uint(8, 'Compression method', { names: { 0: 'null', 1: 'DEFLATE' } }),
  extensions_length: length(16, 'extensions'),
  extension: group('Extension'),
  'extension.type': uint(16, 'Type', { names: EXTENSION_NAMES }),
  'extension.len': length(16, 'extension'),
  'extension.value': rest('Data'),
  extensions_server_name_list_len: length(16, 'list'),
  extensions_server_name_type: uint(8, 'Type of name', { names: { 0: 'host_name' } }),
  extensions_server_name_len: length(16, 'name'),
  extensions_server_name: text('Server name'),
  extensions_alpn_len: length(16, 'list'),
  extensions_alpn_str_len: length(8, 'name'),
  extensions_alpn_str: text('Application protocol'),
  'extensions.supported_versions_len': length(8, 'list'),
  'extensions.supported_version': uint(16, 'Supported version', version),
  extensions_supported_groups_length: length(16, 'list'),
  extensions_supported_group: uint(16, 'Supported group', { names: GROUP_NAMES, hex: 4 }),
  extensions_key_share_client_length: length(16, 'list'),
  extensions_key_share_group: uint(16, 'Group', { names: GROUP_NAMES }),
  extensions_key_share_selected_group: uint(16, 'Selected group', { names: GROUP_NAMES }),
  extensions_key_share_key_exchange_length: length(16, 'key'),
  extensions_key_share_key_exchange: rest('Key'),
  sig_hash_alg_len: length(16, 'list'),
  sig_hash_alg: uint(16, 'Signature algorithm', { hex: 4 }),
  certificates_length: length(24, 'certificates'),
  certificate_length: length(24, 'certificate'),
  certificate: rest('Certificate'),
});

export const handshakeFields = Object.values(f);

/** The bytes that a length field announces. */
const vector = (cursor: Cursor, lengthField: SizedField, parent?: SizedField): Cursor =>
  cursor.take(cursor.number(lengthField), parent);

function readKeyShares(cursor: Cursor, isClient: boolean): void {
  if (!isClient && cursor.left === 2) return void cursor.read(f.extensions_key_share_selected_group);
  const list = isClient ? vector(cursor, f.extensions_key_share_client_length) : cursor;
  while (list.left > 0) {
    list.read(f.extensions_key_share_group);
    vector(list, f.extensions_key_share_key_exchange_length).read(f.extensions_key_share_key_exchange);
  }
}

function readExtension(cursor: Cursor, isClient: boolean, info: string[]): void {
  const type = cursor.number(f['extension.type']);
  if (cursor.number(f['extension.len']) === 0) return;
  switch (EXTENSION_NAMES[type]) {
    case 'server_name':
      for (const list = vector(cursor, f.extensions_server_name_list_len); list.left > 0;) {
        list.read(f.extensions_server_name_type);
        info.push(`(SNI=${vector(list, f.extensions_server_name_len).read(f.extensions_server_name)})`);
      }
      break;
    case 'application_layer_protocol_negotiation':
      for (const list = vector(cursor, f.extensions_alpn_len); list.left > 0;)
        vector(list, f.extensions_alpn_str_len).read(f.extensions_alpn_str);
      break;
    case 'supported_versions':
      (isClient ? vector(cursor, f['extensions.supported_versions_len']) : cursor).readAll(
        f['extensions.supported_version'],
      );
      break;
    case 'supported_groups':
      vector(cursor, f.extensions_supported_groups_length).readAll(f.extensions_supported_group);
      break;
    case 'signature_algorithms':
    case 'signature_algorithms_cert':
      vector(cursor, f.sig_hash_alg_len).readAll(f.sig_hash_alg);
      break;
    case 'key_share':
      readKeyShares(cursor, isClient);
  }
  cursor.read(f['extension.value']);
}

function readHello(cursor: Cursor, isClient: boolean, info: string[]): void {
  cursor.read(f.version);
  cursor.read(f.random);
  vector(cursor, f.session_id_length).read(f.session_id);
  if (isClient) {
    vector(cursor, f.cipher_suites_length, f.ciphersuites).readAll(f.ciphersuite);
    vector(cursor, f.comp_methods_length).readAll(f.comp_method);
  } else {
    cursor.read(f.ciphersuite);
    cursor.read(f.comp_method);
  }
  if (cursor.left === 0) return;
  for (const list = vector(cursor, f.extensions_length); list.left > 0;) {
    const label = `Extension: ${EXTENSION_NAMES[list.peek(2)] ?? list.peek(2)}`;
    readExtension(list.take(4 + list.peek(2, 2), f.extension, label), isClient, info);
  }
}

/** Reads the messages of one record. One that is encrypted, or that spans records, is only named. */
export function readHandshakes(record: Cursor, isEncrypted: boolean, info: string[]): void {
  while (record.left > 0) {
    if (info.length > 0) info.push(`${info.pop()},`);
    const type = isEncrypted || record.left < 4 ? -1 : record.peek(1);
    const name = HANDSHAKE_NAMES[type];
    if (!name || 4 + record.peek(3, 1) > record.left) {
      const label = isEncrypted ? 'Encrypted Handshake Message' : 'Encrypted or Fragmented Handshake Message';
      info.push(label);
      return void record.take(record.left, f.message, label);
    }
    info.push(name);
    const cursor = record.take(4 + record.peek(3, 1), f.message, name);
    cursor.read(f.type);
    cursor.read(f.length);
    if (type === HandshakeType.clientHello || type === HandshakeType.serverHello)
      readHello(cursor, type === HandshakeType.clientHello, info);
    else if (type === HandshakeType.certificate) {
      for (const list = vector(cursor, f.certificates_length); list.left > 0;)
        vector(list, f.certificate_length).read(f.certificate);
    }
    cursor.read(f.body);
  }
}
