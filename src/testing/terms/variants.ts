/** Values of a sum type, such as `Some(1)` or `Err(error)`. */
import { memberOf } from "./operate.ts";
import { isOperation, literal, make, NOTHING, opaque, type Term } from "./term.ts";

export function variant(name: string, payload: readonly Term[]): Term {
  return make("operation", "variant", [literal(name), ...payload]);
}

export function isVariant(value: Term, name: string): Term {
  return isOperation(value, "variant")
    ? literal(value.parts[0]!.value === name)
    : opaque("instanceof", value, literal(`variant ${name}`));
}

/** `Some` and `Ok` hold their value in the same place, since `unwrap` does not say which it is. */
export function payloadOf(value: Term, name: string, index: number = 0): Term {
  if (isOperation(value, "variant")) return value.parts[index + 1] ?? NOTHING;
  return memberOf(value, name === "Some" || name === "Ok" ? "(value)" : `(${name} ${index})`);
}
