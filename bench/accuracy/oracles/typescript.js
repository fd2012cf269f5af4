// What the TypeScript compiler says each call names. TYPESCRIPT is the folder of a `typescript` 5 package.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, relative, resolve } from "node:path";

if (!process.env.TYPESCRIPT) throw new Error("Set TYPESCRIPT to the folder of a typescript@5 package.");
const ts = createRequire(import.meta.url)(resolve(process.env.TYPESCRIPT));
const files = readFileSync(0, "utf8").split("\n");
const tracked = new Set(files.map((file) => resolve(file)));

/** The repository's projects: the nearest tsconfig.json of each file, and all that those refer to. */
function projects() {
  const paths = new Set([...tracked].flatMap((file) => ts.findConfigFile(dirname(file), ts.sys.fileExists) ?? []));
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
  const parsed = [];
  for (const path of paths) {
    const config = ts.getParsedCommandLineOfConfigFile(path, {}, host);
    for (const reference of config?.projectReferences ?? []) paths.add(ts.resolveProjectReferencePath(reference));
    if (config) parsed.push(config);
  }
  return parsed.sort((a, b) => b.fileNames.length - a.fileNames.length);
}

function calleeName(node) {
  let callee;
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) callee = node.expression;
  else if (ts.isTaggedTemplateExpression(node)) callee = node.tag;
  else if (ts.isJsxOpeningLikeElement(node) && !/^[a-z][\w-]*$/.test(node.tagName.getText())) callee = node.tagName;
  while (callee && (ts.isParenthesizedExpression(callee) || ts.isNonNullExpression(callee))) callee = callee.expression;
  if (callee && ts.isPropertyAccessExpression(callee)) return callee.name;
  return callee && (ts.isIdentifier(callee) || callee.kind === ts.SyntaxKind.SuperKeyword) ? callee : undefined;
}

function lineOf(node) {
  return node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
}

function declarationsOf(checker, symbol) {
  const own =
    (symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)?.declarations ?? [];
  // `{ run }` declares a field and names a function. Either is the callee.
  const named = own
    .filter(ts.isShorthandPropertyAssignment)
    .map((field) => checker.getShorthandAssignmentValueSymbol(field));
  return [...own, ...named.flatMap((value) => declarationsOf(checker, value))];
}

function siteOf(checker, file, name) {
  const declarations = declarationsOf(checker, checker.getSymbolAtLocation(name));
  const own = declarations.filter((node) => tracked.has(node.getSourceFile().fileName));
  const isLocal = (node) =>
    ts.findAncestor(node.parent, ts.isFunctionLike) && !ts.isParameterPropertyDeclaration(node, node.parent);
  const outside = declarations.length > 0 ? "external" : "unknown";
  // A global that the repository only adds to, such as a merged interface, is still the platform's.
  const merged =
    own.length < declarations.length && ts.isIdentifier(name) && !ts.isPropertyAccessExpression(name.parent);
  const is = own.length === 0 || merged ? outside : isLocal(own[0]) ? "local" : "project";
  const targets = own.map((node) => `${relative(".", node.getSourceFile().fileName)}:${lineOf(node.name ?? node)}`);
  return { file, line: lineOf(name), name: name.getText(), is, targets };
}

const pending = new Set(tracked);
for (const { fileNames, options } of projects()) {
  const mine = fileNames.filter((file) => pending.delete(file));
  if (mine.length === 0) continue;
  const program = ts.createProgram(fileNames, options);
  const checker = program.getTypeChecker();
  for (const file of mine) {
    const sites = [];
    const visit = (node) => {
      const name = calleeName(node);
      if (name) sites.push(JSON.stringify(siteOf(checker, relative(".", file), name)));
      ts.forEachChild(node, visit);
    };
    visit(program.getSourceFile(file));
    console.log(sites.join("\n"));
  }
}
