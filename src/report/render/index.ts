import type { View } from "../blocks.ts";
import { renderText } from "./text.ts";

export interface RenderOptions {
  colour?: boolean;
}

const RENDERERS = {
  text: (view: View, options: RenderOptions): string => renderText(view.blocks, options.colour ?? false),
  json: (view: View): string => `${JSON.stringify(view.report, undefined, 2)}\n`,
};

export type Format = keyof typeof RENDERERS;
export const FORMATS = Object.keys(RENDERERS) as Format[];

export async function render(view: View, format: Format, options: RenderOptions = {}): Promise<string> {
  return RENDERERS[format](view, options);
}
