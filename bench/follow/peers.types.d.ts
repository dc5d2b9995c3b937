declare module 'timesync' {
  interface Timesync {
    send(to: string, request: { id: number }): Promise<void>;
    receive(from: string, answer: { id: number; result: number }): void;
    now(): number;
  }
  export function create(options: object): Timesync;
}

declare module '@ircam/sync' {
  class SyncServer {
    constructor(nowSeconds: () => number);
    start(
      send: (...message: number[]) => void,
      listen: (listener: (...message: number[]) => void) => void,
    ): void;
  }
  class SyncClient extends SyncServer {
    constructor(nowSeconds: () => number, options: object);
    getSyncTime(): number;
  }
}
