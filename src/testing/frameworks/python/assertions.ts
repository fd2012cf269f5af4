/** pytest's helpers, and the assertion methods of unittest, Django and `unittest.mock`. */
import type { Run } from "../../run/run.ts";
import { lastCallSince, swallow } from "../../run/statements.ts";
import { memberOf, operate } from "../../terms/operate.ts";
import {
  external,
  fieldIn,
  isOperation,
  list,
  literal,
  NOTHING,
  opaque,
  positional,
  type Term,
  textOf,
} from "../../terms/term.ts";
import { type Chain, pathOf } from "../chain.ts";
import type { Framework } from "../framework.ts";
import {
  errorOf,
  lastPlace,
  type Meaning,
  MEANINGS as M,
  named,
  near,
  negated,
  swapped,
  thrownBy,
  withoutClosures,
} from "../matchers.ts";

const almostEqual: Meaning = (subject, args) => {
  const [expected = NOTHING, places] = positional(args);
  return operate("==", [
    subject,
    near(expected, fieldIn(args, "delta") ?? lastPlace(fieldIn(args, "places") ?? places ?? literal(7))),
  ]);
};
const closeWith =
  (relative: string, absolute: string, fallback: number): Meaning =>
  (subject, args) => {
    const [expected = NOTHING, tolerance] = positional(args);
    return operate("==", [
      subject,
      near(expected, fieldIn(args, absolute) ?? literal(0), fieldIn(args, relative) ?? tolerance ?? literal(fallback)),
    ]);
  };
const responseHas =
  (meaning: Meaning): Meaning =>
  (response, args) =>
    operate("&&", [
      operate("==", [memberOf(response, "status_code"), fieldIn(args, "status_code") ?? literal(200)]),
      meaning(memberOf(response, "content"), args),
    ]);

const METHODS = named<Meaning>([
  [
    M.equals,
    "assertEqual assertEquals assertIs assertListEqual assertTupleEqual assertDictEqual assertSetEqual assertSequenceEqual assertMultiLineEqual assertJSONEqual assertHTMLEqual assertQuerySetEqual assertQuerysetEqual",
  ],
  [negated(M.equals), "assertNotEqual assertNotEquals assertIsNot"],
  [M.members, "assertCountEqual"],
  [swapped(M.subset), "assertDictContainsSubset"],
  [M.in, "assertIn"],
  [negated(M.in), "assertNotIn"],
  [M.searches, "assertRegex assertRegexpMatches"],
  [negated(M.searches), "assertNotRegex"],
  [M.above, "assertGreater"],
  [M.atLeast, "assertGreaterEqual"],
  [M.below, "assertLess"],
  [M.atMost, "assertLessEqual"],
  [M.type, "assertIsInstance"],
  [negated(M.type), "assertNotIsInstance"],
  [M.truthy, "assertTrue assert_"],
  [M.falsy, "assertFalse"],
  [M.null, "assertIsNone"],
  [negated(M.null), "assertIsNotNone"],
  [almostEqual, "assertAlmostEqual assertAlmostEquals"],
  [responseHas(M.contains), "assertContains"],
  [responseHas(negated(M.contains)), "assertNotContains"],
]);

const NUMERIC = named<Meaning>([
  [M.equals, "assert_equal assert_array_equal"],
  [closeWith("rtol", "atol", 1e-7), "assert_allclose assert_close"],
]);

const MOCK_METHODS = named<Meaning>([
  [M.called, "assert_called assert_awaited"],
  [M.notCalled, "assert_not_called assert_not_awaited"],
  [M.calledOnce, "assert_called_once assert_awaited_once"],
  [M.calledWith, "assert_any_call assert_any_await"],
  [M.lastCalledWith, "assert_called_with assert_awaited_with"],
  [M.calledOnceWith, "assert_called_once_with assert_awaited_once_with"],
]);

const RAISES = /^(raises|assertRaises(Regexp?|Message)?)$/;
const WARNS = /^(warns|deprecated_call|assertWarns(Regex|Message)?|assertLogs|assertNumQueries)$/;
const isOwn = ({ package: owner, links }: Chain): boolean =>
  (owner === "pytest" || owner === "self") && links.length === 1;

function approx(args: readonly Term[]): Term {
  const [expected = NOTHING, second, third] = positional(args);
  const [relative, absolute] = [fieldIn(args, "rel") ?? second, fieldIn(args, "abs") ?? third];
  return near(expected, absolute ?? literal(1e-12), relative ?? literal(absolute ? 0 : 1e-6));
}

/** The arguments of `raises` and its like: the type, the pattern if there is one, and the rest. */
function expectationOf({ last: { name, args = [] } }: Chain): { type: Term; text: Term | undefined; rest: Term[] } {
  const [type = fieldIn(args, "expected_exception") ?? NOTHING, ...others] = positional(args);
  const text = /Regex|Message/.test(name) ? others.shift() : fieldIn(args, "match");
  return {
    type,
    text: text && name.endsWith("Message") ? opaque("verbatim", text) : text,
    rest: [
      ...others,
      ...args.filter(({ kind, name: key }) => kind === "pair" && !/^(match|msg|expected_exception)$/.test(key)),
    ],
  };
}

function assertRaised(run: Run, chain: Chain, error: Term): void {
  const { type, text } = expectationOf(chain);
  const checks = [error, opaque("instanceof", error, withoutClosures(run, type))];
  if (text && text.value !== null) checks.push(opaque("matches", memberOf(error, "message"), text));
  run.assert(operate("&&", checks), chain.last.name);
}

function ownCall(run: Run, chain: Chain): Term | undefined {
  const { name, args = [] } = chain.last;
  if (RAISES.test(name)) {
    const [action, ...rest] = expectationOf(chain).rest;
    if (!action || action.kind === "pair") return chain.term;
    const error = errorOf(run, action, rest);
    assertRaised(run, chain, error);
    return opaque("caught", error);
  }
  if (name === "approx") return approx(args);
  if (WARNS.test(name) || name === "param" || name === "subTest") return chain.term;
  if (name === "fail") run.fail(name);
  else if (name === "skip" || name === "skipTest") run.disable("skipped");
  else if (name === "xfail") run.disable("expected to fail");
  else if (name === "importorskip") {
    run.disable("skipped", opaque("lacks module", args[0] ?? NOTHING));
    return external(textOf(args[0]) ?? "module");
  } else return undefined;
  return NOTHING;
}

export const assertions: Framework = {
  link(run, chain) {
    const { name, receiver } = chain.last;
    const args = (): Term[] => (chain.last.args ?? []).map((argument) => withoutClosures(run, argument));
    const own = isOwn(chain) ? ownCall(run, chain) : undefined;
    if (own) return own;
    const meaning = (
      chain.package === "self" ? METHODS : /^(numpy|torch)/.test(chain.package ?? "") ? NUMERIC : undefined
    )?.get(name);
    if (meaning) run.assert(meaning(args()[0] ?? NOTHING, args().slice(1)), name);
    else if (MOCK_METHODS.has(name))
      run.assert(
        MOCK_METHODS.get(name)!(
          receiver ?? external(`${chain.package}:${pathOf({ links: chain.links.slice(0, -1) })}`),
          args(),
        ),
        name,
      );
    else if (name === "match" && isOperation(receiver, "caught"))
      run.assert(opaque("matches", memberOf(receiver!.parts[0]!, "message"), args()[0] ?? NOTHING), name);
    else if (chain.package === "math" && name === "isclose")
      return closeWith("rel_tol", "abs_tol", 1e-9)(args()[0] ?? NOTHING, args().slice(1));
    else return undefined;
    return NOTHING;
  },
  within(run, manager, body, rebind) {
    const { site, found } = run;
    const [made, called] = [found.assertions.length, found.calls.length];
    if (manager.package === "contextlib" && manager.last.name === "suppress") {
      body();
      if (manager.last.args?.some(({ name }) => /^:(BaseException|Exception|AssertionError)$/.test(name)))
        swallow(found.assertions.slice(made));
      found.calls.length = called;
    } else if (isOwn(manager) && RAISES.test(manager.last.name)) {
      const error = thrownBy(run, body);
      run.site = site;
      assertRaised(run, manager, error);
      rebind(opaque("caught", error));
    } else if (isOwn(manager) && WARNS.test(manager.last.name)) {
      body();
      run.site = site;
      const warning = opaque("warned", lastCallSince(run, called) ?? found.step?.term ?? list([]));
      assertRaised(run, manager, warning);
      rebind(warning);
    } else return false;
    return true;
  },
};
