// Taking the work out of the page: files to download, and the same question as a command or a job.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { isAnswered, outcome } from "../state/answers";
import { download, downloadPrinted, downloadsOf, nameFor, save } from "../state/downloads";
import { jobOf } from "../state/jobs";
import { errand } from "../state/opening";
import * as project from "../state/project";
import { commandOf } from "../state/settings";
import { IconButton } from "./Icon";
import { isTable } from "./Report";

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
  const printed = isTable(answer?.lines ?? []) ? ".csv" : ".txt";
  const downloads = [
    ...downloadsOf(question, ask).map((one) => ({
      ...one,
      start: () => download(ask, one, answer?.warnings ?? []),
    })),
    {
      label: printed === ".csv" ? "Table (CSV)" : "Answer (text)",
      help: "The whole answer, as the command prints it",
      start: () => downloadPrinted(ask, printed),
    },
    {
      label: "Answer (JSON)",
      help: "The same for a script, with every figure in full",
      start: () => downloadPrinted(ask, ".json"),
    },
  ];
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
      {isDownloading.value && (
        <Dialog title="Download" onClose={() => showDownloads(false)}>
          <ul class="downloads">
            {downloads.map(({ label, help, start }) => (
              <li key={label}>
                <button
                  type="button"
                  onClick={({ currentTarget }) => {
                    currentTarget.closest("dialog")?.close();
                    start();
                  }}
                >
                  {label}
                </button>
                <span class="help">{help}</span>
              </li>
            ))}
          </ul>
        </Dialog>
      )}
      {job.value && (
        <Dialog title="The same question, outside the page" onClose={closeJob}>
          <h3>As a command</h3>
          <p class="help">
            Run it in the folder of your files. It exits with 1 if the answer is a failure.
          </p>
          <Copyable title="command" text={commandOf(ask)} />
          <h3>As a job file</h3>
          <p class="help">
            Save it in that folder, for <code>leapgrid run</code> in CI. This page opens it too.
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
