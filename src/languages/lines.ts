import { lastAtMost } from "../report/collections.ts";

/** Turns offsets into line numbers, which start at 1. */
export class Lines {
  private readonly starts: number[] = [0];

  constructor(private readonly source: string) {
    for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) this.starts.push(at + 1);
  }

  at(offset: number): number {
    return lastAtMost(this.starts, offset) + 1;
  }

  text(line: number): string {
    return this.source.slice(this.starts[line - 1] ?? this.source.length, this.starts[line]).trimEnd();
  }
}
