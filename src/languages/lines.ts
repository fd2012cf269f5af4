import { lastAtMost } from "../report/collections.ts";

/** Turns offsets into line numbers, which start at 1. */
export class Lines {
  private readonly starts: number[] = [0];
  private last = 0;

  constructor(private readonly source: string) {
    for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) this.starts.push(at + 1);
  }

  at(offset: number): number {
    // Most questions come in the order of the text.
    const { starts, last } = this;
    if (offset >= starts[last]! && last + 2 < starts.length && offset < starts[last + 2]!)
      this.last = offset < starts[last + 1]! ? last : last + 1;
    else this.last = lastAtMost(starts, offset);
    return this.last + 1;
  }

  text(line: number): string {
    return this.source.slice(this.starts[line - 1] ?? this.source.length, this.starts[line]).trimEnd();
  }
}
