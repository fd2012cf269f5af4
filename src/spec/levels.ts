/** The level of a finding, and where it came from. */
import { isLower, isTunable, type Level, SPEC_CODES, type SpecCode } from "./codes.ts";
import type { Corpus } from "./corpus.ts";
import type { Override, Stake } from "./model.ts";
import type { Trailer } from "./trailers.ts";

export type Source = "default" | "config" | "trailer" | "ack";

export interface Ruling {
  level: Level;
  source: Source;
}

/** What a level can be set for. `file` is relative to the project. */
export type Selector = Pick<Override, "code" | "subject" | "requirement" | "file">;

export function selectorOf({ code, subject, requirement, file }: Selector): string {
  const place = file?.normalize() ?? (requirement === undefined ? subject : `${requirement} of ${subject}`);
  return place === undefined ? code : `${code} in ${place}`;
}

export class Levels {
  private readonly overrides: ReadonlyMap<string, Override>;

  constructor(
    private readonly corpus: Corpus,
    readonly trailers: ReadonlyMap<SpecCode, Trailer> = new Map(),
  ) {
    this.overrides = new Map(corpus.overrides().map((entry) => [selectorOf(entry), entry]));
  }

  /** By the config alone: the narrowest setting wins, whatever the order. */
  configured({ code, subject, requirement, file }: Selector): Ruling {
    const general = this.corpus.settings.severities[code];
    const at = (place: Omit<Selector, "code">): Level | undefined =>
      this.overrides.get(selectorOf({ code, ...place }))?.severity;
    const ofFile = file === undefined || general === "off" ? undefined : at({ file });
    const level = at({ subject, requirement }) ?? at({ subject }) ?? ofFile ?? general;
    return level ? { level, source: "config" } : { level: SPEC_CODES[code].severity, source: "default" };
  }

  of(stake: Stake & Selector): Ruling {
    const configured = this.configured(stake);
    if (configured.level === "off" || !isTunable(stake.code)) return configured;
    if (stake.acknowledged) return { level: "info", source: "ack" };
    const level = this.trailers.get(stake.code)?.level;
    return level && !isLower(configured.level, level) ? { level, source: "trailer" } : configured;
  }
}
