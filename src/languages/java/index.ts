import type { Language } from "../language.ts";
import { folderOf } from "../paths.ts";
import { COMMON_RULES, oneOf } from "../rules.ts";
import { conversionCost, typeOfExternal } from "./conversions.ts";
import { PRELUDE } from "./prelude.ts";
import { JavaResolver } from "./resolver.ts";

/** The types of `java.lang`, which need no import. */
const isImplicit = oneOf(`AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException
  ArrayStoreException AssertionError AutoCloseable Boolean Byte CharSequence Character Class ClassCastException
  ClassFormatError ClassLoader ClassNotFoundException ClassValue CloneNotSupportedException Cloneable Comparable Deprecated
  Double Enum EnumConstantNotPresentException Error Exception ExceptionInInitializerError Float FunctionalInterface
  IllegalAccessError IllegalAccessException IllegalArgumentException IllegalCallerException IllegalMonitorStateException
  IllegalStateException IllegalThreadStateException IncompatibleClassChangeError IndexOutOfBoundsException
  InheritableThreadLocal InstantiationError InstantiationException Integer InternalError InterruptedException Iterable
  LinkageError Long MatchException Math Module ModuleLayer NegativeArraySizeException NoClassDefFoundError NoSuchFieldError
  NoSuchFieldException NoSuchMethodError NoSuchMethodException NullPointerException Number NumberFormatException Object
  OutOfMemoryError Override Package Process ProcessBuilder ProcessHandle Readable Record ReflectiveOperationException
  Runnable Runtime RuntimeException RuntimePermission SafeVarargs ScopedValue SecurityException SecurityManager Short
  StackOverflowError StackTraceElement StackWalker StrictMath String StringBuffer StringBuilder
  StringIndexOutOfBoundsException SuppressWarnings System Thread ThreadDeath ThreadGroup ThreadLocal Throwable
  TypeNotPresentException UnknownError UnsatisfiedLinkError UnsupportedClassVersionError UnsupportedOperationException
  VerifyError VirtualMachineError Void`);

export const java: Language = {
  name: "Java",
  tier: 1,
  extensions: [".java"],
  load: async () => (await import("./parse.ts")).loadJava(),
  resolver: (files) => new JavaResolver(files),
  prelude: { path: "prelude.java", text: PRELUDE },
  rules: {
    ...COMMON_RULES,
    overloads: true,
    seesMembers: true,
    conversionCost,
    typeOfExternal,
    isAmbient: isImplicit,
    builtins: { ...COMMON_RULES.builtins, list: "array" },
    protocols: { element: ["iterator", "next"], index: ["get"] },
    isUniversalMember: oneOf("clone equals finalize getClass hashCode notify notifyAll toString wait"),
    isPreludeModule: oneOf(`java.io java.lang java.lang.ref java.util java.util.concurrent java.util.concurrent.atomic
      java.util.function java.util.stream com.google.common.collect org.mockito`),
  },
  isTestFile: (path) =>
    /(^|\/)src\/(it|test\w*|\w+Test)\/|(^|\/)(java)?tests?\/|(Tests?|IT|TestCase)\.java$/.test(path),
  moduleOf: folderOf,
};
