import { get } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { samplePath, spindrift, startServer } from '../testing/command';

let server;
beforeAll(async () => (server = await startServer(samplePath('incast'))));
afterAll(() => server.stop());

/** Not `fetch`, which tidies paths and refuses to set Host. */
function statusOf(path, headers = {}) {
  const { hostname, port, pathname } = new URL(server.address);
  return new Promise((resolve, reject) =>
    get({ hostname, port, path: path.replace('TOKEN/', pathname), headers }, (response) =>
      resolve(response.resume().statusCode),
    ).on('error', reject),
  );
}

const api = (path, body) =>
  fetch(`${server.address}api/${path}`, body && { method: 'POST', body: JSON.stringify(body) });

test('the printed address is on loopback and serves the page under a strict policy', async () => {
  expect(server.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}\/$/);
  const page = await fetch(server.address);
  expect(page.headers.get('content-security-policy')).toContain("default-src 'none'");
  expect(await page.text()).toContain('<title>Spindrift</title>');
});

test.each([
  ['no token', '/api/state', {}, 403],
  ['a wrong token', `/${'0'.repeat(32)}/api/state`, {}, 403],
  ['a foreign Host', 'TOKEN/api/state', { host: 'rebound.example' }, 403],
  ['a foreign Origin', 'TOKEN/api/state', { origin: 'http://other.example' }, 403],
  ['a path out of the assets', 'TOKEN/assets/../../node/cli.js', {}, 404],
  ['an encoded path out of the assets', 'TOKEN/assets/..%2f..%2fnode%2fcli.js', {}, 404],
  ['the port of a tunnel', 'TOKEN/api/state', { host: 'localhost:9' }, 200],
])('a request with %s', async (_, path, headers, status) => {
  expect(await statusOf(path, headers)).toBe(status);
});

test('the page cannot name a file that the user did not choose', async () => {
  expect((await api('open', { recent: samplePath('healthy') })).status).toBe(400);
  expect((await api('open', { sample: '../package.json' })).status).toBe(400);
});

test.each([
  'packets?start=0&count=100000',
  'packet?frame=0',
  'flow?flow=99',
  'captureTracks?startNs=5&endNs=1&pixels=10',
])('%s is a usage error with a message', async (query) => {
  const response = await api(`captures/1/${query}`);
  expect([response.status, typeof (await response.json()).error]).toEqual([400, 'string']);
});

test('a port in use is reported', () => {
  expect(spindrift('serve', '--no-open', '--port', new URL(server.address).port)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('in use'),
  });
});

test('a late request never reaches the next capture', async () => {
  await api('open', { sample: 'synthetic-healthy.pcap' });
  expect((await api('captures/1/status')).status).toBe(410);
});
