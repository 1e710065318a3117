// Taking the work out of the page: files to download, and the same question as a command or a job.

import { useSignal } from "@preact/signals";
import type { Ask, Question } from "leapgrid/session";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { isAnswered, outcome } from "../state/answers";
import {
  type Download,
  download,
  downloadPrinted,
  downloadsOf,
  nameFor,
  save,
} from "../state/downloads";
import { jobOf } from "../state/jobs";
import { errand } from "../state/opening";
import { baseName } from "../state/paths";
import * as project from "../state/project";
import { commandOf, withOnly } from "../state/settings";
import { IconButton } from "./Icon";
import { isTable } from "./Report";
import { sentence } from "./words";

/** A command of more lines than this, as paint makes, is folded away in favour of the job. */
const MOST_COMMAND_LINES = 10;

interface DialogProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}

function Dialog({ title, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <div class="dialog-head">
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog.current?.close()} />
      </div>
      {children}
    </dialog>
  );
}

function Copyable({
  title,
  text,
  children,
}: {
  title: string;
  text: string;
  children?: ComponentChildren;
}) {
  const said = useSignal("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      said.value = "Copied";
    } catch {
      said.value = "The browser refused. Select the text, and copy it.";
    }
  };
  return (
    <>
      <pre class="copyable">{text}</pre>
      <div class="buttons">
        <button type="button" onClick={copy}>
          Copy the {title}
        </button>
        {children}
        <span class="help" role="status">
          {said}
        </span>
      </div>
    </>
  );
}

/** Says where a command about `map` is run, and offers the files if they are an example's. */
function Where({ map }: { map: string }) {
  const [first] = map.split("/");
  const files = project.work.value.example ? [...project.files.value] : [];
  return (
    <p class="help where">
      Run them in{" "}
      {first === ".." ? (
        "the folder of your job"
      ) : (
        <>
          the folder that holds <code>{first}</code>
        </>
      )}
      .{files.length > 0 && " Download this example's files:"}
      {files.map(([name, content]) => (
        <button key={name} type="button" class="link" onClick={() => save(baseName(name), content)}>
          {name}
        </button>
      ))}
    </p>
  );
}

function Command({ text }: { text: string }) {
  const lines = text.split("\n").length;
  const command = (
    <>
      <p class="help">It exits with 1 if the answer is a failure.</p>
      <Copyable title="command" text={text} />
    </>
  );
  if (lines <= MOST_COMMAND_LINES) return command;
  return (
    <details>
      <summary>The command has {lines} lines, so the job file below is easier to use</summary>
      {command}
    </details>
  );
}

function TitleInput() {
  const typing = useRef({});
  return (
    <input
      id="option-title"
      type="text"
      aria-label="The picture's title"
      placeholder="A title, if you want one"
      value={project.entry.value?.settings.findLast(([name]) => name === "title")?.[1] ?? ""}
      onInput={({ currentTarget }) =>
        project.change((all) => withOnly(all, "title", currentTarget.value), typing.current)
      }
    />
  );
}

interface DownloadsProps {
  ask: Ask;
  question: Question;
  answer: { lines: string[]; warnings: string[] };
}

function Downloads({ ask, question, answer }: DownloadsProps) {
  const printed: Download = {
    option: "",
    title: "Answer",
    help: "All of it, as the command prints it",
    formats: [
      isTable(answer.lines) ? { label: "CSV", ending: ".csv" } : { label: "Text", ending: ".txt" },
      { label: "JSON", ending: ".json" },
    ],
  };
  return (
    <ul class="downloads">
      {[...downloadsOf(question, ask), printed].map(({ option, title, help, formats }) => (
        <li key={option}>
          <div>
            <strong>{sentence(title)}</strong>
            {option === "picture" ? <TitleInput /> : <p class="help">{sentence(help)}</p>}
          </div>
          {formats.map(({ label, ending }) => (
            <button
              key={ending}
              type="button"
              aria-label={`${sentence(title)} (${label})`}
              onClick={({ currentTarget }) => {
                currentTarget.closest("dialog")?.close();
                if (option) download(ask, option, ending, answer.warnings);
                else downloadPrinted(ask, ending);
              }}
            >
              {label}
            </button>
          ))}
        </li>
      ))}
    </ul>
  );
}

export function Exports() {
  const isDownloading = useSignal(false);
  const job = useSignal<string | undefined>(undefined);
  const ask = project.ask.value;
  const question = project.question.value;
  const answer = outcome.value?.is === "answer" ? outcome.value : undefined;
  if (!ask || !question || !outcome.value) return null;
  const showDownloads = (isShown: boolean) => {
    isDownloading.value = isShown;
  };
  const showJob = () =>
    errand(async () => {
      job.value = await jobOf(project.filesToRead.value, ask, project.entry.value?.shouldFail);
    });
  const closeJob = () => {
    job.value = undefined;
  };
  return (
    <div class="buttons">
      <button
        type="button"
        disabled={!answer}
        onClick={() => showDownloads(Boolean(isAnswered.value))}
      >
        Download…
      </button>
      <button type="button" disabled={outcome.value.is === "incomplete"} onClick={showJob}>
        Command or job…
      </button>
      {isDownloading.value && answer && (
        <Dialog title="Download" onClose={() => showDownloads(false)}>
          <Downloads ask={ask} question={question} answer={answer} />
        </Dialog>
      )}
      {job.value && (
        <Dialog title="The same question, outside the page" onClose={closeJob}>
          <Where map={ask.map} />
          <h3>As a command</h3>
          <Command text={commandOf(ask)} />
          <h3>As a job file</h3>
          <p class="help">
            Save it there, for <code>leapgrid run</code> in CI. This page opens it too.
          </p>
          <Copyable title="job" text={job.value}>
            <button
              type="button"
              onClick={() => save(`${nameFor(ask)}.toml`, new Blob([job.value ?? ""]))}
            >
              Download the job
            </button>
          </Copyable>
        </Dialog>
      )}
    </div>
  );
}
