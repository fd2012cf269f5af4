/** Bad usage, config or input. The message names the cause and the remedy; the CLI prints it and exits 2. */
export class HoldfastError extends Error {
  override name = "HoldfastError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
