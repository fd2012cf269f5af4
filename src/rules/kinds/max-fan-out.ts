import { fanKind } from "../fan.ts";

export const maxFanOut = fanKind("out", "Split it into parts that each do one job.");
