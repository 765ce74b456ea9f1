// One of several identical HTTP workers.
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { RockchuckError } from 'rockchuck';
import { act, index, list, read, wakeSnoozed } from './mailbox.js';

const FILES: Record<string, [path: string, type: string]> = {
  '/': ['../../page/index.html', 'text/html; charset=utf-8'],
  '/style.css': ['../../page/style.css', 'text/css'],
  '/page.js': ['../page/page.js', 'text/javascript'],
};

/** The Host check stops DNS rebinding. The Origin check stops other sites from posting here. */
function isOwnPage({ method, headers, socket }: IncomingMessage): boolean {
  const hosts = [`127.0.0.1:${socket.localPort}`, `localhost:${socket.localPort}`];
  return (
    hosts.includes(headers.host ?? '') &&
    (method === 'GET' || headers.origin === `http://${headers.host}`)
  );
}

/** Sends an event now, and after each commit by any process. */
async function streamChanges(response: ServerResponse): Promise<void> {
  const closed = new AbortController();
  response.once('close', () => closed.abort());
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  try {
    for (
      let version = index.version;
      ;
      version = await index.changed(version, { signal: closed.signal })
    ) {
      response.write(`retry: 200\ndata: ${version}\n\n`);
    }
  } catch (error) {
    if (!closed.signal.aborted) throw error;
  }
}

async function route(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  if (!isOwnPage(request)) return response.writeHead(403).end();
  const { pathname, searchParams } = new URL(request.url ?? '', 'http://localhost');
  const given = (name: string): string => searchParams.get(name) ?? '';
  const send = (body: string | Buffer, type = 'application/json'): unknown =>
    response.writeHead(200, { 'content-type': type }).end(body);

  switch (`${request.method} ${pathname}`) {
    case 'GET /list':
      return send(JSON.stringify(list(given('q'), given('label'), Number(given('limit') || 50))));
    case 'GET /thread':
      return send(JSON.stringify(read(given('thread'), given('q'))));
    case 'GET /changes':
      return streamChanges(response);
    case 'POST /act':
      await act(given('thread'), given('action'), Number(given('seconds')));
      return send('null');
  }
  const file = FILES[pathname];
  return file
    ? send(readFileSync(new URL(file[0], import.meta.url)), file[1])
    : response.writeHead(404).end();
}

createServer((request, response) => {
  response.setHeader(
    'content-security-policy',
    "default-src 'self'; img-src data:; frame-ancestors 'none'",
  );
  response.setHeader('x-content-type-options', 'nosniff');
  response.setHeader('cache-control', 'no-store');
  route(request, response).catch((error: Error) => {
    const isAsked =
      error instanceof RockchuckError
        ? error.code === 'LIMIT'
        : error instanceof RangeError || error instanceof TypeError;
    if (!isAsked) console.error(error);
    if (!response.headersSent)
      response.writeHead(isAsked ? 400 : 500, { 'content-type': 'text/plain' });
    response.end(error.message);
  });
}).listen(Number(process.env.PORT ?? 3000), '127.0.0.1');

await wakeSnoozed();
