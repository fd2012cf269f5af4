/** XML as a tree. No entity is expanded and nothing is fetched. */
import { SaxesParser } from "saxes";
import { HoldfastError, messageOf } from "../report/error.ts";

const MAX_DEPTH = 200;

export interface Element {
  name: string;
  attributes: Record<string, string>;
  children: Element[];
  text: string;
}

/** Runners copy terminal output into their reports, though XML forbids most control characters. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\t\n\r]|[\uFFFE\uFFFF]|\p{Cs}/gu, "");
}

export function parseXml(name: string, text: string): Element {
  const parser = new SaxesParser();
  const open: Element[] = [{ name: "", attributes: {}, children: [], text: "" }];
  const addText = (part: string): void => void (open.at(-1)!.text += part);
  parser.on("doctype", (doctype) => {
    if (doctype.includes("<!ENTITY")) throw new Error("it declares entities");
  });
  parser.on("opentag", (tag) => {
    const element = { name: tag.name, attributes: tag.attributes, children: [], text: "" };
    open.at(-1)!.children.push(element);
    if (open.push(element) > MAX_DEPTH) throw new Error(`it nests more than ${MAX_DEPTH} deep`);
  });
  parser.on("closetag", () => void open.pop());
  parser.on("text", addText);
  parser.on("cdata", addText);
  try {
    parser
      .write(
        withoutControls(text)
          .replace(/&#(x1b|27|x?0);/gi, "")
          .trimStart(),
      )
      .close();
  } catch (error) {
    throw new HoldfastError(`${name} cannot be read as XML: ${messageOf(error)}`);
  }
  return open[0]!.children[0]!;
}

export function childrenOf(element: Element, name: string): Element[] {
  return element.children.filter((child) => child.name === name);
}

/** The outermost elements of this name, at any depth. */
export function findAll(element: Element, name: string): Element[] {
  return element.children.flatMap((child) => (child.name === name ? child : findAll(child, name)));
}

export function escapeXml(text: string): string {
  return withoutControls(text).replace(/[<>&"\n\r\t]/g, (character) => `&#${character.charCodeAt(0)};`);
}
