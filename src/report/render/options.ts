import type { CodeInfo } from "../code.ts";

export interface RenderOptions {
  colour?: boolean;
  /** The project's folder within its repository. Code hosts want the repository's paths. */
  folder?: string;
  /** What each finding code means. */
  codes?: Readonly<Record<string, CodeInfo>>;
  /** The lines of a project file in the base (`before`) or the head, to show findings in their context. */
  linesOf?(side: "before" | "after", file: string): readonly string[];
}
