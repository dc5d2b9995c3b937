type Stream = Pick<NodeJS.WriteStream, 'isTTY'>;

export function isTerminal(stream: Stream, env: NodeJS.ProcessEnv): boolean {
  return Boolean(stream.isTTY) && env.TERM !== 'dumb';
}

export function takesColour(stream: Stream, env: NodeJS.ProcessEnv): boolean {
  return isTerminal(stream, env) && !env.NO_COLOR;
}
