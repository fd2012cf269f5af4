/** Judges a revision, or what a change did, by the `[[rule]]` tables. */
import type { Change } from "../change/change.ts";
import { Links, linksOfBoth } from "../graph/links.ts";
import type { CheckResult } from "../report/check.ts";
import { once } from "../report/collections.ts";
import { HoldfastError } from "../report/error.ts";
import type { Draft } from "../report/finding.ts";
import { deadGlobs } from "./dead-globs.ts";
import { type Rule, rulesOf } from "./definition.ts";
import { deadGlobDraft, loosenedDraft, violationDrafts } from "./drafts.ts";
import type { Doubt, Outcome, Violation } from "./kind.ts";
import { KINDS } from "./kinds/index.ts";
import { counterpartOf, isSameRule, type Loosening, looseningsOf } from "./loosening.ts";
import { Matchers } from "./matchers.ts";
import { fileMoves } from "./moves.ts";
import { type Comparison, compareWithBase, textOf } from "./ratchet.ts";
import { Scene } from "./scene.ts";
import { type Judgement, summarise } from "./summary.ts";

/** A change whose two sides are one revision is judged whole. Otherwise only what it introduced is raised. */
export async function checkRules(change: Change): Promise<CheckResult> {
  const rules = rulesOf(change.after.config);
  const scene = sceneOf(change);
  const earlier = change.before.config === change.after.config ? rules : rulesOfBase(change);
  const judgements: Judgement[] = [];
  const drafts: Draft[] = [];
  for (const rule of rules) {
    const judgement = await judgeRule(rule, counterpartOf(rule, rules, earlier), scene);
    judgements.push(judgement);
    drafts.push(...violationDrafts(rule, judgement.raised, scene));
    // A harmless glob is worth one note, not one with every change.
    const isFresh = !scene.history || earlier !== rules;
    drafts.push(
      ...judgement.dead.flatMap((dead) => (dead.harmless && !isFresh ? [] : deadGlobDraft(rule, dead, scene))),
    );
  }
  for (const loosening of earlier === rules ? [] : looseningsOf(earlier, rules, scene)) {
    drafts.push(loosenedDraft(loosening, await hiddenBy(loosening, scene), scene));
  }
  return { drafts, ...summarise(judgements, scene) };
}

function sceneOf(change: Change): Scene {
  const { before, after, base, head } = change;
  const matchers = new Matchers(change.project);
  if (before === after) return new Scene(after, new Links(head), matchers, head.snapshot.files.keys());
  const [baseLinks, links] = linksOfBoth(base, head);
  const history = { change, base: new Scene(before, baseLinks, matchers, []), moves: once(() => fileMoves(change)) };
  return new Scene(after, links, matchers, change.paths, history);
}

/** A change may be the one that mends a broken rule. */
function rulesOfBase({ before }: Change): Rule[] {
  try {
    return rulesOf(before.config);
  } catch (error) {
    if (error instanceof HoldfastError) return [];
    throw error;
  }
}

async function judgeRule(rule: Rule, earlier: Rule | undefined, scene: Scene): Promise<Judgement> {
  const dead = deadGlobs(rule, scene);
  if (needsBase(rule) && !scene.history)
    return { rule, dead, raised: [], old: [], fixed: [], doubts: [], lacksBase: true };
  return { rule, dead, ...(await compare(rule, earlier, scene)), lacksBase: false };
}

/** The base is judged by the head's rule, so a new rule can be adopted, and by its own, whose globs name its folders. */
async function compare(rule: Rule, earlier: Rule | undefined, scene: Scene): Promise<Comparison & { doubts: Doubt[] }> {
  const { history } = scene;
  const { violations, doubts } = await outcomeOf(rule, scene);
  const before: Violation[] = [];
  if (history && KINDS[rule.kind].readsOnlyDependencies && history.base.keepsDependencies()) before.push(...violations);
  else if (history && !needsBase(rule)) {
    before.push(...(await outcomeOf(rule, history.base)).violations);
    if (earlier && !needsBase(earlier) && !isSameRule(rule, earlier) && history.moves().size > 0)
      before.push(...(await outcomeOf(earlier, history.base)).violations);
  }
  const { raised, old, fixed } = compareWithBase(violations, before, history);
  // What the base could not read may have been there all along, and what the head cannot read is not mended.
  const wasUnread = ({ file }: Violation): boolean => history?.base.graph.problemOf(file) !== undefined;
  const unsure = raised.filter(({ violation }) => wasUnread(violation));
  return {
    raised: raised.filter((item) => !unsure.includes(item)),
    old,
    fixed: fixed.filter(({ file }) => !scene.graph.problemOf(file)),
    doubts: [
      ...doubts,
      ...unsure.map(({ violation: { file } }) => ({ file, why: "it breaks the rule, and its base could not be read" })),
    ],
  };
}

function needsBase({ kind, settings }: Rule): boolean {
  return KINDS[kind].needsBase?.(settings) ?? false;
}

async function outcomeOf({ kind, settings }: Rule, scene: Scene): Promise<Outcome> {
  return KINDS[kind].check(settings, scene);
}

/** What the base's rule would raise against this change, and the head's does not raise as strongly. */
async function hiddenBy({ before, after }: Loosening, scene: Scene): Promise<Draft[]> {
  const { raised } = await compare(before, undefined, scene);
  const still = after && after.severity === before.severity ? (await compare(after, before, scene)).raised : [];
  const keyOf = ({ parts }: Violation): string => textOf(parts[0]![0]!);
  const shown = new Set(still.map(({ violation }) => keyOf(violation)));
  return violationDrafts(
    before,
    raised.filter(({ violation }) => !shown.has(keyOf(violation))),
    scene,
  );
}
