import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { isUpToDate } from "../state/answers";
import { fromDrop } from "../state/choosing";
import { EXAMPLES } from "../state/examples";
import { errands, hasOwnFiles, openFiles, show } from "../state/opening";
import { undo, work } from "../state/project";
import { AnswerPanel } from "./AnswerPanel";
import { FileButton } from "./FileButton";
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
      <main aria-busy={!isUpToDate.value || errands.value > 0}>
        <QuestionPanel />
        <Stage />
        <div class="side">
          <AnswerPanel />
          <MapPanel />
          <footer>
            <a href="licences.txt" target="_blank" rel="noopener">
              Licences
            </a>
          </footer>
        </div>
      </main>
      <DropZone />
    </>
  );
}
