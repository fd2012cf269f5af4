# What Elixir's compiler says each call in `lib/` names, by a compilation tracer.
# This compiles the repository's code, and so runs its macros. It fails if it needs a dependency's macros or structs.
defmodule Sites do
  def trace({kind, meta, module, name, arity}, env)
      when kind in [:remote_function, :remote_macro, :imported_function, :imported_macro],
      do: note(meta, {env.file, meta[:line], module, name, arity})

  def trace({kind, meta, name, arity}, env) when kind in [:local_function, :local_macro],
    do: note(meta, {env.file, meta[:line], env.module, name, arity})

  def trace({:struct_expansion, meta, module, _}, %{context: nil} = env),
    do: note(meta, {env.file, meta[:line], module, :__struct__, 0})

  # A struct in a pattern is no call. The compiler reports an update as one too, so these are left unjudged.
  def trace({:struct_expansion, meta, _, _}, env), do: note(meta, {env.file, meta[:line], nil, :%, 0})

  def trace({:on_module, _, _}, env) do
    :ets.insert(:declared, {{env.module, :__struct__, 0}, env.file, env.line})

    for {name, arity} <- Module.definitions_in(env.module), name != :__struct__ do
      {_, _, meta, _} = Module.get_definition(env.module, {name, arity})
      :ets.insert(:declared, {{env.module, name, arity}, env.file, meta[:line]})
    end

    :ok
  end

  def trace(_, _), do: :ok

  defp note(meta, call) do
    :ets.insert(:calls, {call, meta[:column]})
    :ok
  end

  def site({file, line, module, name, arity}, written) do
    targets = for {_, path, at} <- :ets.lookup(:declared, {module, name, arity}), do: "#{Path.relative_to_cwd(path)}:#{at}"
    is = if targets == [], do: (module && "external") || "unknown", else: "project"
    %{file: Path.relative_to_cwd(file), line: line, name: written, is: is, targets: targets}
  end
end

:ets.new(:calls, [:named_table, :public, :bag])
:ets.new(:declared, [:named_table, :public, :bag])
files = IO.read(:stdio, :eof) |> String.split("\n") |> Enum.map(&Path.expand/1)
lines = Map.new(files, &{&1, &1 |> File.read!() |> String.split("\n") |> List.to_tuple()})
Code.put_compiler_option(:tracers, [Sites])
Code.put_compiler_option(:parser_options, columns: true)
{:ok, _, _} = Kernel.ParallelCompiler.compile(files, return_diagnostics: true)

# Calls that a macro wrote are left out: their names are not on their lines.
for {{file, line, module, name, _} = call, _} <- :ets.tab2list(:calls), is_map_key(lines, file) and line in 1..tuple_size(lines[file]) do
  written = if name == :__struct__, do: module |> Module.split() |> List.last(), else: Atom.to_string(name)
  text = elem(lines[file], line - 1)
  if text =~ written or (name == :__struct__ and text =~ "%"), do: IO.puts(JSON.encode!(Sites.site(call, written)))
end
