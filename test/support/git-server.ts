// Git servers on loopback, each for the current test. They run in this process, so start no client synchronously.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { onTestFinished } from 'vitest';

async function listen(server: net.Server) {
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => undefined)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  async function close() {
    for (const socket of sockets) socket.destroy();
    await new Promise((resolve) => server.close(resolve));
  }
  onTestFinished(close);
  return { host: `127.0.0.1:${(server.address() as net.AddressInfo).port}`, close };
}

function runBackend(root: string, request: http.IncomingMessage, response: http.ServerResponse) {
  const url = new URL(request.url, 'http://127.0.0.1');
  const backend = spawn('git', ['http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      PATH: process.env.PATH,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'] as string,
      REMOTE_USER: 'user',
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
    },
  });
  request.pipe(backend.stdin.on('error', () => undefined));
  const chunks: Buffer[] = [];
  backend.stdout.on('data', (chunk) => chunks.push(chunk));
  backend.on('close', () => {
    const output = Buffer.concat(chunks);
    const end = output.indexOf('\r\n\r\n');
    const lines = output.toString('latin1', 0, end).split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
    response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
  });
}

/**
 * Serves a bare repository over HTTP, with `git http-backend` behind Basic authentication. `url` holds the credentials,
 * and `plainUrl` doesn't. Change `access` to take the right to push away, or to let a request fail with a status.
 */
export async function gitServer(folder: string, { user = 'robin', password = 'open-sesame' } = {}) {
  const access = { mayPush: true, status: undefined };
  const expected = `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
  const server = http.createServer((request, response) => {
    if (access.status) response.writeHead(access.status).end();
    else if (request.headers.authorization !== expected) {
      response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    } else if (!access.mayPush && request.url.includes('git-receive-pack')) response.writeHead(403).end();
    else runBackend(path.dirname(folder), request, response);
  });
  const { host, close } = await listen(server);
  const rest = `${host}/${path.basename(folder)}`;
  return {
    url: `http://${user}:${encodeURIComponent(password)}@${rest}`,
    plainUrl: `http://${rest}`,
    host,
    access,
    close,
  };
}

/** A host that takes a connection and never answers. `hungUp` settles once the first client has gone. */
export async function silentServer() {
  const server = net.createServer((socket) => socket.resume());
  const connected = once(server, 'connection');
  const hungUp = connected.then(([socket]) => new Promise((resolve) => socket.on('close', resolve)));
  const { host } = await listen(server);
  return { url: `http://${host}/remote.git`, connected, hungUp };
}
