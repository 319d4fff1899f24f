// A form is its stored values with the state's draft on top. It is sent once at a time.

import { useSignal } from "@preact/signals";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { confirmed } from "../../shared/dialog";
import { Alert, type Confirmation, thenRefresh } from "../parts";
import { type Draft, drafts, place, type Values } from "../state";
import { dropDraft, edited, keepDraft, valueAt, valuesOf } from "./drafts";
import { type Blame, controlsOf, type Faults, faultsFrom, faultsIn } from "./faults";

interface FormState {
  draft: Draft;
  faults: Faults;
  get: (name: string) => unknown;
  set: (name: string, value: unknown) => void;
}

const Current = createContext<FormState | null>(null);

export const useForm = () => useContext(Current) as FormState;

export interface FormProps<V, Result> extends Blame {
  /** Its draft's key in the state. */
  id: string;
  stored: V;
  /** The text of its button. */
  action: string;
  danger?: boolean;
  precious?: boolean;
  /** What to ask first, if these values call for it. */
  ask?: (values: V, draft: Draft) => Promise<Confirmation | null> | Confirmation | null;
  submit: (values: V, draft: Draft) => Promise<Result>;
  done?: (result: Result) => void;
  /** More buttons, beside its own. */
  beside?: ComponentChildren;
  children: ComponentChildren | ((values: V) => ComponentChildren);
}

export function Form<V extends object, Result>(props: FormProps<V, Result>) {
  const { id, stored, precious = false, children } = props;
  const element = useRef<HTMLFormElement>(null);
  const busy = useSignal(false);
  const faults = useSignal<Faults>({});
  const latest = () => drafts.value[id] ?? { base: stored as Values, changes: {}, precious };
  const draft = latest();
  const values = valuesOf(draft);

  function set(name: string, value: unknown) {
    keepDraft(id, edited(latest(), name, value));
    const others = Object.entries(faults.value).filter(([at]) => !at || !name.startsWith(at));
    faults.value = Object.fromEntries(others);
  }

  const attempts = useSignal(0);
  useLayoutEffect(() => {
    const first = element.current && controlsOf(element.current).find((c) => faults.value[c.name]);
    first?.focus({ preventScroll: true });
    first?.parentElement?.scrollIntoView({ block: "center" });
  }, [attempts.value]);

  async function send(form: HTMLFormElement): Promise<Faults> {
    const [sent, from] = [latest(), place.value];
    const found = { ...faultsIn(form), ...unsettled(sent) };
    if (Object.keys(found).length) return found;
    try {
      const question = await props.ask?.(valuesOf(sent) as V, sent);
      if (question && !(await confirmed(question))) return {};
      const result = await thenRefresh(() => props.submit(valuesOf(sent) as V, sent));
      dropDraft(id);
      // The organiser may have gone elsewhere meanwhile.
      if (place.value === from) props.done?.(result);
      return {};
    } catch (error) {
      return faultsFrom(error, form, props);
    }
  }

  async function onSubmit(event: Event) {
    event.preventDefault();
    if (busy.value || !element.current) return;
    [busy.value, faults.value] = [true, {}];
    faults.value = await send(element.current);
    busy.value = false;
    attempts.value++;
  }

  const state = { draft, faults: faults.value, set, get: (name: string) => valueAt(values, name) };
  return (
    <form ref={element} class="stack" noValidate onSubmit={onSubmit}>
      <Current.Provider value={state}>
        {typeof children === "function" ? children(values as V) : children}
      </Current.Provider>
      <Alert>{faults.value[""]}</Alert>
      <div class="row">
        <button
          type="submit"
          class={props.danger ? "danger" : "primary"}
          aria-disabled={busy.value}
        >
          {props.action}
        </button>
        {props.beside}
      </div>
    </form>
  );
}

/** No number of presses of Enter overwrites someone else: it takes a choice. */
function unsettled({ clashes = {} }: Draft): Faults {
  const names = Object.keys(clashes).filter((name) => !clashes[name]?.settled);
  return Object.fromEntries(names.map((name) => [name, "Choose theirs or yours before you save."]));
}
