import type { Option, Question } from "leapgrid/session";
import { useMemo } from "preact/hooks";
import { outcome } from "../state/answers";
import { baseName } from "../state/paths";
import * as project from "../state/project";
import { has, isKind, isOutput, isPaintedCell, optionOf } from "../state/settings";
import { Field } from "./Field";
import { IconButton } from "./Icon";
import { Suggestions } from "./Suggestions";
import { counted, optionLabel, questionLabel } from "./words";

/** The options that each question shows first, beside those that it requires. */
const COMMON: Record<string, string[]> = {
  check: ["range", "from", "to", "all", "jump-height", "door", "guard"],
  route: ["range", "from", "to", "jump-height", "guard", "cost"],
  field: ["range", "from", "guard", "cost"],
  corridor: ["slack", "from", "to", "cores", "cost"],
  regions: ["range", "metric", "min-patch"],
  "min-range": ["from", "to", "jump-height", "guard"],
  "min-guard": ["range", "from", "to", "guard"],
  gaps: ["range", "metric", "nearest", "min-core"],
  sweep: ["range", "metric"],
  rank: ["dispersal", "cores", "core-edge", "min-core", "cost", "scenario", "restore"],
};

function grouped<T>(items: readonly T[], titleOf: (item: T) => string): [string, T[]][] {
  const titles = [...new Set(items.map(titleOf))];
  return titles.map((title) => [title, items.filter((item) => titleOf(item) === title)]);
}

/** The questions of a job, or of the maps that were opened. */
function Entries() {
  const work = project.work.value;
  const { entries, current } = work;
  if (entries.length < 2) return null;
  const remove = () =>
    project.changeWork({
      ...work,
      entries: entries.toSpliced(current, 1),
      current: Math.max(current - 1, 0),
    });
  return (
    <div class="field entries">
      <label for="entries">{counted(entries.length, "open question")}</label>
      <div class="row">
        <select
          id="entries"
          value={current}
          onChange={({ currentTarget }) =>
            project.changeWork({ ...work, current: Number(currentTarget.value) })
          }
        >
          {entries.map(({ label, question, map }, index) => (
            <option key={index} value={index}>
              {index + 1}. {label || `${baseName(map)}: ${question}`}
            </option>
          ))}
        </select>
        <IconButton icon="close" label="Close this question" onClick={remove} />
      </div>
    </div>
  );
}

function Group({ title, options }: { title: string; options: Option[] }) {
  const settings = project.ask.value?.settings.filter((one) => !isPaintedCell(one)) ?? [];
  const count = options.filter(({ name }) => has(settings, name)).length;
  const fault = outcome.value?.is === "error" ? outcome.value.error.option : undefined;
  return (
    <details class={options.some(({ name }) => name === fault) ? "at-fault" : undefined}>
      <summary>
        {title}
        {count > 0 && <span class="badge">{count} set</span>}
      </summary>
      {options.map((option) => (
        <Field key={option.name} option={option} />
      ))}
    </details>
  );
}

function Form({ question }: { question: Question }) {
  // What is set when the form appears is shown first too. No field moves while it is in use.
  const first = useMemo(() => {
    const required = question.options.filter((option) => option.required);
    const set = project.ask
      .peek()
      ?.settings.filter((one) => !isKind(one[0]) && !isPaintedCell(one));
    const names = [
      COMMON[question.name],
      required.map(({ name }) => name),
      set?.map(([name]) => name),
    ];
    return [...new Set(names.flat())].flatMap((name) => optionOf(question, name ?? "") ?? []);
  }, [question]);
  const rest = question.options.filter((option) => !first.includes(option) && !isOutput(option));
  const isOption = (name: string) =>
    project.questions.value.some((other) =>
      other.options.some((one) => one.name === name && !isOutput(one)),
    );
  const names = new Set(project.entry.value?.settings.map(([name]) => name));
  const skipped = [...names].filter((name) => isOption(name) && !optionOf(question, name));
  return (
    <>
      {skipped.length > 0 && (
        <p class="help">
          This question leaves out: {skipped.map(optionLabel).join(", ").toLowerCase()}.
        </p>
      )}
      {first.map((option) => (
        <Field key={option.name} option={option} />
      ))}
      <h3>More options</h3>
      {grouped(rest, ({ heading }) => heading ?? "For this question").map(([title, options]) => (
        <Group key={title} title={title} options={options} />
      ))}
    </>
  );
}

export function QuestionPanel() {
  const question = project.question.value;
  return (
    <section class="panel question" aria-labelledby="question-title">
      <Entries />
      <h2 id="question-title">Question</h2>
      {question && (
        <>
          <select
            class="large"
            aria-label="Question"
            value={question.name}
            onChange={({ currentTarget }) => project.changeQuestion(currentTarget.value)}
          >
            {grouped(project.questions.value, ({ task }) => task).map(([task, all]) => (
              <optgroup key={task} label={task}>
                {all.map(({ name }) => (
                  <option key={name} value={name}>
                    {questionLabel(name)}
                  </option>
                ))}
              </optgroup>
            ))}
          </select>
          <p class="help">{question.summary}.</p>
          <Form
            key={`${project.opened.value} ${project.work.value.current} ${question.name}`}
            question={question}
          />
        </>
      )}
      <Suggestions />
    </section>
  );
}
