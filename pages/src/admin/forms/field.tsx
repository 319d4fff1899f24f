// What every field has around its control: a label, a hint, its fault, and any clash.

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { useForm } from "./form";

export interface FieldProps {
  name: string;
  label: string;
  hint?: string | false;
  /** Takes the form's whole width. */
  wide?: boolean;
  disabled?: boolean;
}

type Describe<T> = (value: T) => ComponentChildren;

interface Wiring {
  id: string;
  name: string;
  disabled?: boolean;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

interface Props<T> extends FieldProps {
  /** Puts a value in words, for showing two side by side. */
  describe: Describe<T>;
  /** A checkbox stands before its label. */
  tick?: boolean;
  children: (wiring: Wiring) => ComponentChildren;
}

export function Field<T>({
  name,
  label,
  hint,
  wide,
  disabled,
  describe,
  tick,
  children,
}: Props<T>) {
  const id = useId();
  const { faults, draft } = useForm();
  const control = children({
    id,
    name,
    disabled,
    "aria-invalid": name in faults,
    "aria-describedby": `${id}-about`,
  });
  return (
    <div class={wide || tick || draft.clashes?.[name] ? "field wide" : "field"}>
      <label for={id} class={tick ? "switch" : undefined}>
        {tick && control}
        {label}
      </label>
      {!tick && control}
      <About id={`${id}-about`} name={name} hint={hint} describe={describe} />
    </div>
  );
}

interface GroupProps<T> extends FieldProps {
  describe?: Describe<T>;
  /** The legend is for screen readers alone. */
  plain?: boolean;
  expects?: string;
  children: ComponentChildren;
}

/** Several controls that make one value. */
export function Group<T>(props: GroupProps<T>) {
  const { name, label, hint, disabled, describe, plain, expects, children } = props;
  const id = useId();
  return (
    <fieldset
      class="field wide"
      name={name}
      disabled={disabled}
      tabIndex={-1}
      aria-describedby={id}
      data-expects={expects}
    >
      <legend class={plain ? "unseen" : undefined} dir="auto">
        {label}
      </legend>
      {children}
      <About id={id} name={name} hint={hint} describe={describe ?? String} />
    </fieldset>
  );
}

type AboutProps<T> = Pick<Props<T>, "name" | "hint" | "describe"> & { id: string };

function About<T>({ id, name, hint, describe }: AboutProps<T>) {
  const { faults, draft, set } = useForm();
  const clash = draft.clashes?.[name];
  const side = (whose: string, value: unknown) => (
    <fieldset aria-label={whose}>
      <p class="eyebrow">{whose}</p>
      <div class="value" dir="auto">
        {value === null || value === undefined ? "(empty)" : describe(value as T)}
      </div>
      <button type="button" class="quiet" onClick={() => set(name, value)}>
        Use {whose.toLowerCase()}
      </button>
    </fieldset>
  );
  return (
    <>
      <div id={id} class="about">
        {faults[name] && (
          <p class="fault" role="alert">
            {faults[name]}
          </p>
        )}
        {hint && <small>{hint}</small>}
        {!clash && draft.moved?.includes(name) && (
          <small class="notice">Now shows what was saved meanwhile.</small>
        )}
      </div>
      {clash && (
        <div class="clash">
          {side("Theirs", clash.theirs)}
          {side("Yours", clash.mine)}
        </div>
      )}
    </>
  );
}
