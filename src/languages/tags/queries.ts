/**
 * Each pattern captures a `name`, and says what it is by a second capture: a declaration's role, `call` for a call of a
 * bare name, `own` for one on the object itself, `method` for one on any other, and `new` for a construction.
 */
export const QUERIES = {
  "c-sharp": `
    [(class_declaration name: (_) @name) (struct_declaration name: (_) @name) (record_declaration name: (_) @name)] @class
    (interface_declaration name: (_) @name) @interface
    (enum_declaration name: (_) @name) @enum
    [(method_declaration name: (_) @name) (local_function_statement name: (_) @name) (property_declaration name: (_) @name)] @function
    (invocation_expression function: [(identifier) @name (generic_name (identifier) @name)]) @call
    (invocation_expression function: (member_access_expression expression: "this" name: (identifier) @name)) @own
    (invocation_expression function: (member_access_expression name: [(identifier) @name (generic_name (identifier) @name)])) @method
    (object_creation_expression type: [(identifier) @name (generic_name (identifier) @name)]) @new`,
  cpp: `
    [(class_specifier name: (type_identifier) @name body: (_)) (struct_specifier name: (type_identifier) @name body: (_))] @class
    (enum_specifier name: (type_identifier) @name body: (_)) @enum
    (function_definition declarator: [
      (function_declarator declarator: [(identifier) @name (field_identifier) @name (qualified_identifier name: (identifier) @name)])
      (_ (function_declarator declarator: [(identifier) @name (field_identifier) @name (qualified_identifier name: (identifier) @name)]))
    ]) @function
    (preproc_function_def name: (_) @name) @function
    (call_expression function: [(identifier) @name (template_function name: (identifier) @name)]) @call
    (call_expression function: (field_expression argument: (this) field: (field_identifier) @name)) @own
    (call_expression function: [(field_expression field: (field_identifier) @name) (qualified_identifier name: (identifier) @name)]) @method
    (new_expression type: (type_identifier) @name) @new`,
  ruby: `
    [(class name: [(constant) @name (scope_resolution name: (_) @name)]) (module name: [(constant) @name (scope_resolution name: (_) @name)])] @class
    [(method name: (_) @name) (singleton_method name: (_) @name)] @function
    (call receiver: (constant) @name method: (identifier) @called (#eq? @called "new")) @new
    (call !receiver method: (identifier) @name) @call
    (call receiver: (self) method: (identifier) @name) @own
    (call receiver: (_) method: (identifier) @name) @method`,
  php: `
    [(class_declaration name: (_) @name) (trait_declaration name: (_) @name)] @class
    (interface_declaration name: (_) @name) @interface
    (enum_declaration name: (_) @name) @enum
    [(function_definition name: (_) @name) (method_declaration name: (_) @name)] @function
    (function_call_expression function: (name) @name) @call
    (member_call_expression object: (variable_name) @object name: (name) @name (#eq? @object "$this")) @own
    (scoped_call_expression scope: (relative_scope) @scope name: (name) @name (#not-eq? @scope "parent")) @own
    [(member_call_expression name: (name) @name) (scoped_call_expression name: (name) @name)] @method
    (object_creation_expression (name) @name) @new`,
};

export type TagsName = keyof typeof QUERIES;
