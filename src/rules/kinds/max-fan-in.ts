import { fanKind } from "../fan.ts";

export const maxFanIn = fanKind("in", "Split it by what its users need, so that a change to it reaches fewer of them.");
