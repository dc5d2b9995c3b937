/** Makes Node's `console.log` show instances as `String()` does. */
export function inspectAsString(prototype: object): void {
  Object.defineProperty(prototype, Symbol.for('nodejs.util.inspect.custom'), {
    value(this: object): string {
      return String(this);
    },
  });
}
