import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { isUpToDate } from "../state/answers";
import { fromDrop } from "../state/choosing";
import { EXAMPLES } from "../state/examples";
import { errands, hasOwnFiles, openFiles, show } from "../state/opening";
import { notice, undo, work } from "../state/project";
import { AnswerPanel } from "./AnswerPanel";
import { FileButton } from "./FileButton";
import { IconButton } from "./Icon";
import { MapPanel } from "./MapPanel";
import { QuestionPanel } from "./QuestionPanel";
import { Stage } from "./Stage";

function Header() {
  return (
    <header>
      <h1>
        <img src="./icon.svg" alt="" width={24} height={24} />
        leapgrid
      </h1>
      <p class="tagline">Your files stay in this browser.</p>
      <select
        aria-label="Example"
        value={work.value.example ?? ""}
        onChange={({ currentTarget }) =>
          show(EXAMPLES.find(({ name }) => name === currentTarget.value))
        }
      >
        {hasOwnFiles.value && <option value="">Your files</option>}
        <optgroup label="Examples">
          {EXAMPLES.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </optgroup>
      </select>
      <FileButton label="Open files" class="primary" onChoose={openFiles} />
      <FileButton label="Open a folder" isForFolder onChoose={openFiles} />
    </header>
  );
}

function Notice() {
  if (!notice.value) return null;
  const { text, isError } = notice.value;
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <div class={isError ? "notice error" : "notice"} role={isError ? "alert" : "status"}>
      <p>{text}</p>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </div>
  );
}

/** Takes files that are dropped anywhere. */
function DropZone() {
  const isOver = useSignal(false);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      isOver.value =
        event.type === "dragover" || (event.type === "dragleave" && !!event.relatedTarget);
      if (event.type === "drop") openFiles(fromDrop(event.dataTransfer));
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { signal });
    }
    return () => listening.abort();
  }, [isOver]);
  return isOver.value ? (
    <div class="drop-zone">Drop a level with its tilesets, a raster with its vectors, or a job</div>
  ) : null;
}

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement && event.target.type === "text";
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !isTyping) {
    event.preventDefault();
    undo();
  }
});

export function App() {
  return (
    <>
      <Header />
      <Notice />
      <main aria-busy={!isUpToDate.value || errands.value > 0}>
        <QuestionPanel />
        <Stage />
        <div class="side">
          <AnswerPanel />
          <MapPanel />
        </div>
      </main>
      <DropZone />
    </>
  );
}
