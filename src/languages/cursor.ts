/**
 * A cursor that stays inside WebAssembly. `TreeCursor` copies itself in and out of the engine's memory around each call,
 * which costs as much as the walk itself.
 */
import type { Tree, TreeCursor } from "web-tree-sitter";

export type Cursor = Pick<
  TreeCursor,
  | "gotoFirstChild"
  | "gotoNextSibling"
  | "gotoParent"
  | "nodeTypeId"
  | "currentFieldId"
  | "startIndex"
  | "endIndex"
  | "delete"
>;

type Move = "new" | "delete" | "goto_first_child" | "goto_next_sibling" | "goto_parent";
type Question = "current_node_type_id" | "current_field_id" | "start_index" | "end_index";

/**
 * The options for `Parser.init`, which Emscripten turns into the module. Each function takes a tree's address, and works
 * on the cursor that was used last. It stays empty if other code in the process started the engine first.
 */
export const engine = {} as Record<`_ts_tree_cursor_${Move | Question}_wasm`, (tree: number) => number>;

/** A cursor at the root. Nothing else may use the engine until it is deleted. */
export function cursorOf(tree: Tree): Cursor {
  return "_ts_tree_cursor_new_wasm" in (engine as object) ? new EngineCursor(tree) : tree.walk();
}

class EngineCursor implements Cursor {
  private readonly tree: number;

  constructor(tree: Tree) {
    this.tree = (tree as unknown as [address: number])[0];
    // A new cursor starts at the node that was asked about last.
    void tree.rootNode.typeId;
    engine._ts_tree_cursor_new_wasm(this.tree);
  }

  get nodeTypeId(): number {
    return engine._ts_tree_cursor_current_node_type_id_wasm(this.tree);
  }

  get currentFieldId(): number {
    return engine._ts_tree_cursor_current_field_id_wasm(this.tree);
  }

  get startIndex(): number {
    return engine._ts_tree_cursor_start_index_wasm(this.tree);
  }

  get endIndex(): number {
    return engine._ts_tree_cursor_end_index_wasm(this.tree);
  }

  gotoFirstChild(): boolean {
    return engine._ts_tree_cursor_goto_first_child_wasm(this.tree) === 1;
  }

  gotoNextSibling(): boolean {
    return engine._ts_tree_cursor_goto_next_sibling_wasm(this.tree) === 1;
  }

  gotoParent(): boolean {
    return engine._ts_tree_cursor_goto_parent_wasm(this.tree) === 1;
  }

  delete(): void {
    engine._ts_tree_cursor_delete_wasm(this.tree);
  }
}
