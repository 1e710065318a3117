// The control for one option, made from its declaration.

import { useSignal } from "@preact/signals";
import type { Option, Setting } from "leapgrid/session";
import { useEffect, useRef } from "preact/hooks";
import { outcome } from "../state/answers";
import { ask, change } from "../state/project";
import { isPaintedCell, withOnly, without } from "../state/settings";
import { IconButton } from "./Icon";
import { Slider, stopsFor } from "./Slider";
import { listFor } from "./Suggestions";
import { hintFor, optionLabel } from "./words";

/** An option's help without its default, and that default. */
function parted({ help }: Option): [help: string, byDefault?: string] {
  const [text = "", byDefault] = help.split(/ \[default: |]$/);
  return [text.replace(/\. Repeats$/, ""), byDefault];
}

interface WordsProps {
  option: Option;
  id?: string;
  words: readonly string[];
  isFocused?: boolean;
  onCommit(words: string[]): void;
}

/** An input for each word of one setting. They count once all are filled in, or all are empty. */
function Words({ option, id, words, isFocused, onCommit }: WordsProps) {
  const draft = useSignal<{ of: string; words: string[] } | undefined>(undefined);
  const first = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (isFocused) first.current?.focus();
  }, [isFocused]);
  const { valueNames } = option;
  const isDrafted = draft.value?.of === String(words);
  const shown = valueNames.map((_, at) => (isDrafted ? draft.value?.words : words)?.[at] ?? "");
  const byDefault = option.kind === "guard" ? undefined : parted(option)[1];
  const commit = () => {
    const typed = (draft.value?.words ?? shown).map((word) => word.trim() || word);
    if (typed.every(Boolean) || !typed.some(Boolean)) {
      draft.value = undefined;
      onCommit(typed);
    }
  };
  const inputs = valueNames.map((valueName, at) => (
    <input
      key={valueName}
      ref={at === 0 ? first : undefined}
      id={at === 0 ? id : undefined}
      type="text"
      aria-label={
        optionLabel(option.name) + (valueNames.length > 1 ? `: ${valueName.toLowerCase()}` : "")
      }
      aria-describedby={`help-${option.name}`}
      list={listFor(option, valueName)}
      placeholder={hintFor(option.name, valueName, byDefault)}
      autocomplete="off"
      spellcheck={false}
      value={shown[at]}
      onInput={({ currentTarget }) => {
        draft.value = { of: String(words), words: shown.with(at, currentTarget.value) };
      }}
      onChange={commit}
    />
  ));
  return <div class={words.join("").length > 12 ? "words stacked" : "words"}>{inputs}</div>;
}

/** A row for each setting of an option that repeats. A change keeps its place in the order. */
function Rows({ option, id, given }: { option: Option; id: string; given: Setting[] }) {
  const isAdding = useSignal(false);
  const label = optionLabel(option.name);
  const replace = (old: Setting | undefined, words: string[]) => {
    const fresh: Setting[] = words.includes("") ? [] : [[option.name, ...words]];
    isAdding.value = false;
    change((all) =>
      old ? all.flatMap((one) => (one === old ? fresh : [one])) : [...all, ...fresh],
    );
  };
  const remove = (setting: Setting) => {
    replace(setting, [""]);
    // The button that had the focus is gone once the rows are drawn again.
    requestAnimationFrame(() => document.getElementById(id)?.focus());
  };
  const rows = given.length === 0 || isAdding.value ? [...given, undefined] : given;
  const add = () => {
    isAdding.value = true;
  };
  return rows.map((setting, at) => (
    <div class="row" key={at}>
      <Words
        option={option}
        id={at === 0 ? id : undefined}
        words={setting?.slice(1) ?? []}
        isFocused={!setting && isAdding.value}
        onCommit={(words) => replace(setting, words)}
      />
      {setting && at === rows.length - 1 && (
        <IconButton icon="plus" label={`Add to ${label}`} onClick={add} />
      )}
      {setting && (
        <IconButton
          icon="close"
          label={`Remove ${setting.slice(1).join(" ")} from ${label}`}
          onClick={() => remove(setting)}
        />
      )}
    </div>
  ));
}

function Control({ option, id, given }: { option: Option; id: string; given: Setting[] }) {
  const { name } = option;
  const words = given[0]?.slice(1) ?? [];
  const set = (words: string[]) => change((all) => withOnly(all, name, ...words));
  const stops = given.length > 1 ? undefined : stopsFor(name, words[0]);
  if (option.kind === "choice" && !option.repeats) {
    const byDefault = parted(option)[1];
    return (
      <select id={id} value={words[0] ?? ""} onChange={(event) => set([event.currentTarget.value])}>
        <option value="">{byDefault ? `default: ${byDefault}` : "default"}</option>
        {option.choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  if (option.repeats && !stops) return <Rows option={option} id={id} given={given} />;
  return (
    <div class={stops ? "row with-slider" : "row"}>
      {stops && <Slider name={name} stops={stops} value={words[0]} />}
      <Words option={option} id={id} words={words} onCommit={set} />
    </div>
  );
}

export function Field({ option }: { option: Option }) {
  const { name } = option;
  const id = `option-${name}`;
  const all = ask.value?.settings ?? [];
  const given = all.filter((setting) => setting[0] === name && !isPaintedCell(setting));
  const isAtFault = outcome.value?.is === "error" && outcome.value.error.option === name;
  const isFlag = option.kind === "flag";
  const [help, byDefault] = parted(option);
  const isExplained = useSignal(false);
  return (
    <div class={isAtFault ? "field at-fault" : "field"}>
      <div class="field-head">
        {isFlag && (
          <input
            id={id}
            type="checkbox"
            aria-describedby={`help-${name}`}
            checked={given.length > 0}
            onChange={({ currentTarget }) =>
              change((all) => (currentTarget.checked ? withOnly : without)(all, name))
            }
          />
        )}
        <label for={id}>{optionLabel(name)}</label>
        <button
          type="button"
          class="explain"
          title={help}
          aria-label={`Explain ${name}`}
          aria-expanded={isExplained.value}
          onClick={() => {
            isExplained.value = !isExplained.value;
          }}
        >
          ?
        </button>
      </div>
      <p id={`help-${name}`} class="help" hidden={!isExplained.value}>
        <code>--{[name, ...option.valueNames].join(" ")}</code> {help}.
        {byDefault && ` The default is ${byDefault}.`}
      </p>
      {!isFlag && <Control option={option} id={id} given={given} />}
    </div>
  );
}
