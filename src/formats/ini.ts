/** INI as Python's tools read it: an indented line continues the value above it. */
export function parseIni(text: string): Record<string, Record<string, string>> {
  const sections = new Map<string, Map<string, string>>();
  let [section, key]: [Map<string, string> | undefined, string] = [undefined, ""];
  for (const line of text.split("\n").filter((row) => !/^\s*([#;]|$)/.test(row))) {
    const [, name] = /^\[(.+)\]/.exec(line) ?? [];
    const [, option, value] = /^(\S[^=:]*?)\s*[=:]\s*(.*)$/.exec(line) ?? [];
    if (name !== undefined) sections.set(name, (section = new Map()));
    else if (option !== undefined) section?.set((key = option), value!.trim());
    else section?.set(key, `${section.get(key) ?? ""}\n${line.trim()}`.trim());
  }
  return Object.fromEntries([...sections].map(([name, options]) => [name, Object.fromEntries(options)]));
}
