import { useRef } from "preact/hooks";
import type { Files } from "../engine/client";
import { fromInput } from "../state/choosing";

interface Props {
  label: string;
  class?: string;
  isForFolder?: boolean;
  onChoose(files: Files): void;
}

export function FileButton({ label, class: look, isForFolder, onChoose }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" class={look} onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(isForFolder && { webkitdirectory: true })}
        onChange={({ currentTarget }) => {
          if (currentTarget.files) onChoose(fromInput(currentTarget.files));
          // The same file can then be chosen again, once it has been edited.
          currentTarget.value = "";
        }}
      />
    </>
  );
}
