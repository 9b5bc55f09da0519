// Runs inside the sandbox. Plays the model on loopback for one `claude -p`, then prints what it was sent.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';

const { cwd, env, toolCalls, args } = await json(process.stdin);
const requests = [];

function* answer(model, call) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const id = `turn_${requests.length}`;
  yield ['message_start', { message: { id, type: 'message', role: 'assistant', model, content: [], usage } }];
  const [block, delta] = call
    ? [
        { type: 'tool_use', id, name: call.name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'Done.' },
      ];
  yield ['content_block_start', { index: 0, content_block: block }];
  yield ['content_block_delta', { index: 0, delta }];
  yield ['content_block_stop', { index: 0 }];
  yield ['message_delta', { delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage }];
  yield ['message_stop', {}];
}

const model = http.createServer(async (request, response) => {
  if (request.method !== 'POST' || request.url.split('?')[0] !== '/v1/messages') return response.writeHead(404).end();
  const body = await json(request);
  // Side requests, such as the one for a title, offer no tools.
  const inConversation = body.tools?.length > 0;
  if (inConversation) requests.push({ system: body.system, messages: body.messages, tools: body.tools });
  response.setHeader('content-type', 'text/event-stream');
  for (const [type, data] of answer(body.model, inConversation ? toolCalls.shift() : undefined)) {
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  }
  response.end();
});
await once(model.listen(0, '127.0.0.1'), 'listening');

const ownEnv = {
  PATH: '/usr/bin:/bin',
  HOME: '/home/dev',
  LANG: 'C.UTF-8',
  ANTHROPIC_API_KEY: 'stand-in',
  ANTHROPIC_BASE_URL: `http://127.0.0.1:${model.address().port}`,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
};
execFile(
  '/opt/claude',
  ['-p', 'hello', ...args],
  { cwd, env: { ...ownEnv, ...env }, timeout: 40_000 },
  (_, out, errors) => {
    process.stdout.write(JSON.stringify({ requests, output: out + errors }), () => process.exit());
  },
).stdin.end();
