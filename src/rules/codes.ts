import type { CodeInfo } from "../report/code.ts";

const COMPUTED = "A module loaded by a name that is computed when the program runs.";

export const RULE_CODES = {
  "rule/layers": {
    severity: "error",
    meaning: "A file imports from a layer above its own, directly or through a barrel file.",
    example: [" // src/domain/order.ts", '+import { render } from "../ui/page";'],
    blindSpots: COMPUTED,
  },
  "rule/independence": {
    severity: "error",
    meaning: "One of the modules that must be independent refers to another.",
    example: [" // src/billing/invoice.ts", '+import { track } from "../shipping/track";'],
    blindSpots: COMPUTED,
  },
  "rule/forbid-dependency": {
    severity: "error",
    meaning: "A file imports a file or a package that it must not depend on.",
    example: [" // src/domain/order.ts", '+import { Pool } from "pg";'],
    blindSpots: COMPUTED,
  },
  "rule/forbid-reference": {
    severity: "error",
    meaning: "A file imports, calls, extends or otherwise uses something that it must not refer to.",
    example: [" // src/ui/page.ts", "+services.database().query(text);"],
    blindSpots: "A member of a value whose type is unknown, if allowed code has a member of that name too.",
  },
  "rule/only-importers": {
    severity: "error",
    meaning: "A file that is not among the listed importers imports a protected file or package.",
    example: [" // src/ui/page.ts", '+import Stripe from "stripe";'],
    blindSpots: COMPUTED,
  },
  "rule/requires-dependency": {
    severity: "error",
    meaning: "No chain of references leads from an exported function or class to what it must use.",
    example: [" export function deleteUser(request) {", "-  requireAdmin(request);"],
    blindSpots: "Whether the reference is on every path that the code can take.",
  },
  "rule/no-cycles": {
    severity: "error",
    meaning:
      "Files or folders import each other in a circle. Imports of types alone do not count unless the rule says so.",
    example: [" // src/user.ts, which src/order.ts imports", '+import { total } from "./order";'],
    blindSpots: COMPUTED,
  },
  "rule/no-field-removal": {
    severity: "error",
    meaning: "A guarded type lost a field or a variant.",
    example: [" interface UserPayload {", "-  email: string;"],
    blindSpots: "Fields that a mapped type, a decorator or a schema library makes.",
  },
  "rule/stable-api": {
    severity: "error",
    meaning: "An exported name or one of its public members is gone, or its signature accepts less than it did.",
    example: ["-export function total(cart, coupon?) {", "+export function total(cart, coupon) {"],
    blindSpots: "Behaviour, inferred types, and new required members of an interface.",
  },
  "rule/max-fan-in": {
    severity: "warning",
    meaning: "More symbols use a symbol, or more files use a file, than the limit allows.",
    example: ['+import { settings } from "../settings";'],
    blindSpots: "Uses through a value whose type is unknown, in a file that does not import the declaration's.",
  },
  "rule/max-fan-out": {
    severity: "warning",
    meaning: "A symbol uses more symbols of the repository, or a file more files, than the limit allows.",
    example: [" export function checkout(cart) {", "+  notifyWarehouse(cart);"],
    blindSpots: "Uses through a value whose type is unknown, of a declaration in a file that is not imported.",
  },
  "rule/requires-test": {
    severity: "error",
    meaning: "No test code refers to an exported function or class. An import alone is not enough.",
    example: ["+export function refund(order) {"],
    blindSpots: "What the test asserts, and tests that reach the symbol only through other production code.",
  },
  "rule/no-orphans": {
    severity: "warning",
    meaning: "Nothing refers to a symbol, and it is not among the rule's roots.",
    example: ["-  return legacyTotal(cart);"],
    blindSpots: "Dead symbols that refer to each other. Uses by reflection or from configuration look like none.",
  },
  "rule/naming-convention": {
    severity: "error",
    meaning: "A symbol's name does not match the pattern for its folder.",
    example: [" // src/services/mail.ts", "+export class Mailer {"],
    blindSpots: "Names declared inside functions.",
  },
} satisfies Record<string, CodeInfo>;

export type KindName = keyof typeof RULE_CODES extends `rule/${infer Name}` ? Name : never;
