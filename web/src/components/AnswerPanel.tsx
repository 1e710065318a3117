import type { LeapgridError } from "leapgrid/session";
import { askAgain, isAnswered, type Outcome, outcome, picture } from "../state/answers";
import { addFiles } from "../state/opening";
import { baseName } from "../state/paths";
import { ask, entry, question } from "../state/project";
import { lacking, optionOf } from "../state/settings";
import { tool } from "../state/tools";
import { Exports } from "./Exports";
import { FileButton } from "./FileButton";
import { Icon } from "./Icon";
import { Message } from "./Message";
import { Report } from "./Report";
import { counted, optionLabel, sentence } from "./words";

function focusField(name: string): void {
  const input = document.getElementById(`option-${name}`);
  input?.closest("details")?.setAttribute("open", "");
  input?.focus();
}

function Fault({ error: { message, option, missingFile } }: { error: LeapgridError }) {
  if (missingFile) {
    return (
      <div class="message" role="alert">
        <p>
          This needs <strong>{baseName(missingFile)}</strong> too. Drop it here, or its folder.
        </p>
        <FileButton label="Choose the file" class="primary" onChoose={addFiles} />
        <p class="help">{message}</p>
      </div>
    );
  }
  return (
    <div class="message error" role="alert">
      <p>
        <Message text={message} />
      </p>
      {option && optionOf(question.value, option) && (
        <button type="button" class="link" onClick={() => focusField(option)}>
          Go to {optionLabel(option)}
        </button>
      )}
    </div>
  );
}

function Needs() {
  const options = question.value && ask.value ? lacking(question.value, ask.value.settings) : [];
  if (options.length === 0) return <p class="message">Working…</p>;
  const begin = (name: string) => {
    if (name === "from" || name === "to" || name === "guard") {
      tool.value = name;
      document.querySelector<HTMLElement>(".viewport")?.focus();
    } else {
      focusField(name);
    }
  };
  return (
    <div class="message">
      <p>This question still needs:</p>
      <ul>
        {options.map(({ name, optionalWith }) => (
          <li key={name}>
            <button type="button" class="link" onClick={() => begin(name)}>
              {optionLabel(name)}
            </button>
            {optionalWith.map((other) => `, or ${optionLabel(other).toLowerCase()}`)}
            {["from", "to", "guard"].includes(name) && ": click on the map, or name a place"}
          </li>
        ))}
      </ul>
    </div>
  );
}

function Answer({ passed, warnings, lines, moreLines }: Extract<Outcome, { is: "answer" }>) {
  // The picture's title is the map's name, and then the answer in a few words.
  const title = picture.value?.title ?? "";
  const headline = sentence(title.replace(`${baseName(entry.value?.map ?? "")}: `, ""));
  const parts = headline.toLowerCase().split(/; |, /);
  const isNews = (line: string, at: number) =>
    !parts.includes(line.toLowerCase()) || lines[at + 1]?.startsWith(" ");
  return (
    <>
      <p class={passed ? "headline" : "headline failed"} role="status">
        <Icon name={passed ? "pass" : "close"} />
        {headline}
      </p>
      {entry.value?.shouldFail && <p class="help">The job expects this question to fail.</p>}
      <div class="report">
        <Report lines={lines.filter(isNews)} />
        {moreLines > 0 && <p class="help">The download has {counted(moreLines, "more row")}.</p>}
      </div>
      {warnings.map((warning) => (
        <p key={warning} class="message warning">
          <Message text={warning} />
        </p>
      ))}
    </>
  );
}

export function AnswerPanel() {
  const shown = outcome.value;
  return (
    <section class="panel answer" aria-labelledby="answer-title">
      <h2 id="answer-title">Answer</h2>
      <div class={isAnswered.value ? undefined : "outdated"}>
        {shown?.is === "answer" && <Answer {...shown} />}
        {shown?.is === "error" && <Fault error={shown.error} />}
        {shown?.is === "incomplete" && <Needs />}
        {shown?.is === "stopped" && (
          <div class="message">
            <p>You stopped this question.</p>
            <button type="button" onClick={askAgain}>
              Ask again
            </button>
          </div>
        )}
      </div>
      <Exports />
    </section>
  );
}
