import type { View } from "../blocks.ts";
import type { RenderOptions } from "./options.ts";
import { renderText } from "./text.ts";

type Renderer = (view: View, options: RenderOptions) => string | Promise<string>;

/** Only text and JSON are on the warm path. */
const RENDERERS = {
  text: (view, options) => renderText(view.blocks, options.colour ?? false),
  json: (view) => `${JSON.stringify(view.report, undefined, 2)}\n`,
  markdown: async (view) => (await import("./markdown.ts")).renderMarkdown(view.blocks),
  html: async (view, options) => (await import("./html/page.ts")).renderHtml(view, options),
  sarif: async (view, options) => (await import("./sarif.ts")).renderSarif(view, options),
  github: async (view, options) => (await import("./github.ts")).renderGithub(view, options),
  gitlab: async (view, options) => (await import("./gitlab.ts")).renderGitlab(view, options),
} satisfies Record<string, Renderer>;

export type Format = keyof typeof RENDERERS;
export const FORMATS = Object.keys(RENDERERS) as Format[];

export async function render(view: View, format: Format, options: RenderOptions = {}): Promise<string> {
  return RENDERERS[format](view, options);
}
