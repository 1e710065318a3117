// A button that opens a list of actions. Unlike a select, it does nothing until one is chosen.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./Icon";

interface Props {
  label: string;
  items: { value: string; label: string }[];
  onChoose(value: string): void;
}

export function Menu({ label, items, onChoose }: Props) {
  const isOpen = useSignal(false);
  const button = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const buttons = () => [...(menu.current?.querySelectorAll("button") ?? [])];
  useLayoutEffect(() => {
    menu.current?.scrollIntoView({ block: "nearest" });
    buttons()[0]?.focus();
  }, [isOpen.value]);
  const close = () => {
    button.current?.focus();
    isOpen.value = false;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const at = buttons().indexOf(event.target as HTMLButtonElement);
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined)
      buttons()
        .at(next % items.length)
        ?.focus();
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  };
  // A press would otherwise move the focus, and so close the menu before its click.
  const keepFocus = (event: Event) => event.preventDefault();
  return (
    <span class="menu">
      <button
        ref={button}
        type="button"
        class="quiet square"
        aria-label={label}
        title={`${label}…`}
        aria-haspopup="menu"
        aria-expanded={isOpen.value}
        disabled={items.length === 0}
        onMouseDown={keepFocus}
        onClick={() => {
          if (isOpen.value) close();
          else isOpen.value = true;
        }}
      >
        <Icon name="plus" />
      </button>
      {isOpen.value && (
        <div
          ref={menu}
          role="menu"
          aria-label={label}
          onKeyDown={onKeyDown}
          onMouseDown={keepFocus}
          onFocusOut={({ currentTarget, relatedTarget }) => {
            if (!currentTarget.contains(relatedTarget as Node | null)) isOpen.value = false;
          }}
        >
          {items.map((item) => (
            <button
              key={item.value}
              type="button"
              role="menuitem"
              tabIndex={-1}
              onClick={() => {
                close();
                onChoose(item.value);
              }}
            >
              {item.label}
            </button>
          ))}
        </div>
      )}
    </span>
  );
}
