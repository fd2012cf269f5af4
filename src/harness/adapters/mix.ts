import { join } from "node:path";
import type { TestAdapter } from "../model.ts";
import { runReported } from "./events.ts";
import { absoluteFiles, fileTest, foldersWith, program, scratchFile } from "./tools.ts";

// Elixir has had a JSON module only since 1.18.
const FORMATTER = String.raw`defmodule Holdfast.Formatter do
  use GenServer
  def init(options), do: {:ok, options[:seed]}

  def handle_cast({:test_finished, %{state: {:excluded, _}}}, seed), do: {:noreply, seed}

  def handle_cast({:test_finished, %{tags: tags} = test}, seed) do
    {status, message} =
      case test.state do
        nil -> {"pass", ""}
        {:failed, failures} -> {"fail", ExUnit.Formatter.format_test_failure(test, failures, 1, 120, fn _, text -> text end)}
        {:invalid, _} -> {"error", "The module's setup_all failed."}
        {_, reason} -> {"skipped", inspect(reason)}
      end

    name = String.replace_prefix("#{test.name}", "test ", "")
    fields = [file: tags.file, status: status, message: message, seed: seed]
    texts = Enum.map_join(fields, ",", fn {key, value} -> "#{json(key)}:#{json(value)}" end)
    line = ~s({#{texts},"titles":[#{json(inspect(test.module))},#{json(name)}],"line":#{tags.line},"duration":#{test.time / 1_000_000}}\n)
    File.write!(System.fetch_env!("HOLDFAST_EVENTS"), line, [:append])
    {:noreply, seed}
  end

  def handle_cast({:suite_finished, _}, seed) do
    if Process.whereis(:cover_server) do
      for module <- apply(:cover, :modules, []), {:ok, lines} <- [apply(:cover, :analyse, [module, :calls, :line])] do
        counts = for {{_, line}, calls} <- lines, line > 0, do: "DA:#{line},#{calls}\n"
        File.write!(System.fetch_env!("HOLDFAST_LCOV"), ["SF:#{module.module_info(:compile)[:source]}\n" | counts], [:append])
      end
    end

    {:noreply, seed}
  end

  def handle_cast(_, seed), do: {:noreply, seed}

  defp json(value) do
    bytes = for <<byte <- to_string(value)>>, do: if(byte < 32 or byte in [34, 92], do: [92, "u00", Base.encode16(<<byte>>)], else: byte)
    IO.iodata_to_binary([34, bytes, 34])
  end
end`;

/** Mix exits so when coverage is below its own threshold. Here `[quality]` judges that. */
const LOW_COVERAGE = 3;

export const mix: TestAdapter = {
  id: "mix",
  ...program("mix", ["elixir", "--short-version"], "Install Elixir, and put mix on PATH."),
  capabilities: () => ({ kinds: ["unit", "integration"], languages: ["elixir"], supportsCoverage: true }),
  discover: (project) =>
    project.files
      .filter((file) => file.endsWith("_test.exs"))
      .flatMap((file) =>
        foldersWith(project, file, "mix.exs")
          .slice(0, 1)
          .map((folder) => fileTest(project, file, folder)),
      ),
  async run(tests, context) {
    const lcov = join(context.scratch, "lcov.info");
    const flags = ["--formatter", "Holdfast.Formatter", ...(context.coverage ? ["--cover"] : []), ...context.args];
    const command = ["elixir", "-r", scratchFile(context, "formatter.exs", FORMATTER), "-S", "mix", "test", ...flags];
    const harmless = context.coverage ? [LOW_COVERAGE] : [];
    await runReported(context, [...command, ...(context.whole ? [] : absoluteFiles(context, tests))], {
      env: { HOLDFAST_LCOV: lcov },
      harmless,
    });
    await context.addCoverage(lcov);
  },
};
