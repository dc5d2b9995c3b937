/** What was thrown, as one line of a `reason`. */
export function reasonOf(error: unknown): string {
  const message = (error as Partial<Error> | null | undefined)?.message ?? error;
  return String(message).trim().replace(/\s+/g, ' ');
}
