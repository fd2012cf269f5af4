import { MAX_NESTING, tooDeep } from "../code.ts";

/** What lowering one script keeps track of. */
export class Lowering {
  /** Set when the module builds its exports in a way that cannot be followed. */
  open = false;
  commonJs = false;
  private depth = 0;

  constructor(readonly typed: boolean) {}

  descend(): void {
    if (++this.depth > MAX_NESTING) throw tooDeep();
  }

  ascend<T>(result: T): T {
    this.depth--;
    return result;
  }
}
