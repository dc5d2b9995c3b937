// npm run server [port]

import type { AddressInfo } from 'node:net';
import { defineRoom, defineServer } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { Arena } from './room.ts';

const transport = new WebSocketTransport();
const server = defineServer({ transport, rooms: { arena: defineRoom(Arena) }, greet: false });
await server.listen(Number(process.argv[2] ?? 2567), '127.0.0.1');
const address = transport.server?.address() as AddressInfo;
console.log(`Listening on http://127.0.0.1:${address.port}`);
