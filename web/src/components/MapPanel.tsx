// The map's files, and the lists of what it holds.

import { useSignal } from "@preact/signals";
import type { Setting } from "leapgrid/session";
import { useRef } from "preact/hooks";
import { info, outcome } from "../state/answers";
import type { Group, Thing } from "../state/contents";
import { addFiles, closeOwnFiles, openJob, removeFile } from "../state/opening";
import { COMPANIONS, extension, folderOf } from "../state/paths";
import {
  ask,
  change,
  changeEntry,
  chooseKind,
  entry,
  files,
  question,
  work,
} from "../state/project";
import { isKind, KINDS, kindGiven, optionOf, withKind, withOnly } from "../state/settings";
import { FileButton } from "./FileButton";
import { Icon, IconButton } from "./Icon";
import { Menu } from "./Menu";
import { groups, takesPlace } from "./Suggestions";
import { compact, optionLabel } from "./words";

const FIRST_ROWS = 24;

function KindButtons({ thing }: { thing: Thing }) {
  const given = kindGiven(entry.value?.settings ?? [], thing.word);
  const isGuess = thing.word === entry.value?.guessedGround;
  // `info` reads a symbol that has no meaning as ground, though that may be the very fault.
  const isDoubtful =
    thing.kind === "ground" && info.value?.format === "text" && outcome.value?.is === "error";
  const shown = given ?? (isDoubtful ? undefined : thing.kind);
  return (
    <span class="kinds">
      {KINDS.map((kind) => (
        <button
          key={kind}
          type="button"
          class={kind}
          aria-label={`${thing.label} is ${kind}`}
          aria-pressed={kind === shown}
          onClick={() => chooseKind(thing.word, kind === given && !isGuess ? undefined : kind)}
        >
          {kind}
        </button>
      ))}
    </span>
  );
}

/** The part that `place` plays in a setting, which for the second of a door and its key is the key. */
function roleIn([name, ...words]: Setting, place: string): string {
  const valueName = optionOf(question.value, name)?.valueNames[words.indexOf(place)];
  return valueName === "KEY" ? "Key" : optionLabel(name);
}

function ThingRow({ thing }: { thing: Thing }) {
  const options = question.value?.options.filter(
    (one) => takesPlace(one) && one.valueNames.length === 1,
  );
  const roles = [...(options?.map(({ name }) => name) ?? []), ...(thing.isTerrain ? [] : KINDS)];
  const uses = ask.value?.settings.filter(
    ([name, ...words]) => words.includes(thing.place) && !(thing.isTerrain && isKind(name)),
  );
  const use = (name: string) =>
    change((all) => {
      if (isKind(name)) return withKind(all, thing.word, name);
      const adds = optionOf(question.value, name)?.repeats && name !== "from" && name !== "to";
      return adds ? [...all, [name, thing.place]] : withOnly(all, name, thing.place);
    });
  return (
    <li>
      <span
        class={thing.word === thing.label && thing.label.length <= 3 ? "name symbol" : "name"}
        title={thing.place}
      >
        {thing.label}
      </span>
      <span class="count">{thing.count !== undefined && compact(thing.count)}</span>
      {uses?.map((setting) => (
        <button
          key={String(setting)}
          type="button"
          class="chip"
          aria-label={`Stop using ${thing.label} as ${roleIn(setting, thing.place)}`}
          onClick={({ currentTarget }) => {
            currentTarget.closest("li")?.querySelector<HTMLElement>(".menu button")?.focus();
            change((all) => all.filter((other) => other !== setting));
          }}
        >
          {roleIn(setting, thing.place)}
          <Icon name="close" />
        </button>
      ))}
      {thing.isTerrain && <KindButtons thing={thing} />}
      <Menu
        label={`Use ${thing.label} as`}
        items={roles.map((value) => ({ value, label: optionLabel(value) }))}
        onChoose={use}
      />
    </li>
  );
}

function GroupList({ group: { title, things, isMinor } }: { group: Group }) {
  const showsAll = useSignal(false);
  const commonest = things.toSorted((a, b) => (b.count ?? 0) - (a.count ?? 0)).slice(0, FIRST_ROWS);
  const shown = showsAll.value ? things : things.filter((thing) => commonest.includes(thing));
  const showAll = () => {
    showsAll.value = true;
  };
  return (
    <details open={!isMinor}>
      <summary>{title}</summary>
      <ul class="things">
        {shown.map((thing) => (
          <ThingRow key={thing.place} thing={thing} />
        ))}
      </ul>
      {shown.length < things.length && (
        <p class="help">
          <button type="button" class="link" onClick={showAll}>
            Show all {things.length}
          </button>
          {title === "Values" && ", or type a span such as 500..900 under Reading the map."}
        </p>
      )}
    </details>
  );
}

function FileList() {
  const names = [...files.value.keys()].sort();
  const summary = useRef<HTMLElement>(null);
  const remove = (name: string) => {
    summary.current?.focus();
    removeFile(name);
  };
  return (
    <details>
      <summary ref={summary}>
        Files <span class="badge">{names.length}</span>
      </summary>
      <ul class="things">
        {names.map((name) => (
          <li key={name}>
            <span class="name" title={name}>
              {name}
            </span>
            <span class="count" />
            {extension(name) === "toml" && (
              <button type="button" class="link" onClick={() => openJob(name)}>
                Open this job
              </button>
            )}
            <IconButton icon="close" label={`Remove ${name}`} onClick={() => remove(name)} />
          </li>
        ))}
      </ul>
      <div class="buttons">
        <FileButton label="Add files" onChoose={addFiles} />
        {!work.value.example && (
          <button type="button" onClick={closeOwnFiles}>
            Forget all my files
          </button>
        )}
      </div>
    </details>
  );
}

export function MapPanel() {
  const map = entry.value?.map;
  if (map === undefined) return null;
  const names = [...files.value.keys()].filter(
    (name) => ![...COMPANIONS, "toml"].includes(extension(name)),
  );
  const folders = names.map(folderOf).filter(Boolean);
  const found = info.value;
  const facts = found && [
    `${found.rows.toLocaleString("en")} × ${found.cols.toLocaleString("en")} cells`,
    found.cell_size_m && ` of ${Number(found.cell_size_m.toPrecision(4))} m`,
    found.epsg && `, EPSG:${found.epsg}`,
  ];
  return (
    <section class="panel map" aria-labelledby="map-title">
      <h2 id="map-title">Map</h2>
      <select
        aria-label="Map file"
        value={map}
        onChange={({ currentTarget }) =>
          changeEntry({ map: currentTarget.value, label: undefined })
        }
      >
        {[...new Set([map, ...names, ...folders])].sort().map((name) => (
          <option key={name} value={name}>
            {folders.includes(name) ? `${name}/ (as one map)` : name}
          </option>
        ))}
      </select>
      {facts && (
        <p class="help">
          {facts}. Ground is stood on, a gap can be jumped, and a wall stops a jump.
        </p>
      )}
      {groups.value.map((group) => (
        <GroupList key={`${map} ${group.title}`} group={group} />
      ))}
      <FileList />
    </section>
  );
}
