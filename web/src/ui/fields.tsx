import { useId, type ComponentProps } from 'react';

interface Labelled {
  label: string;
  hint?: string;
}

export function Input({ label, hint, ...input }: Labelled & ComponentProps<'input'>) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input id={id} autoComplete="off" aria-describedby={hint && `${id}-hint`} {...input} />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function TextArea({ label, hint, ...textArea }: Labelled & ComponentProps<'textarea'>) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea id={id} aria-describedby={hint && `${id}-hint`} {...textArea} />
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export type Option<T> = readonly [value: T, label: string];

interface SelectProps<T> extends Labelled {
  options: readonly Option<T>[];
  /** Pass `value` and `onChange` for a controlled select, or `name` for one that is read when its form is submitted. */
  value?: T;
  onChange?: (value: T) => void;
  name?: string;
  defaultValue?: T;
  required?: boolean;
  disabled?: boolean;
}

export function Select<T extends string | number>({ label, hint, options, onChange, ...select }: SelectProps<T>) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        aria-describedby={hint && `${id}-hint`}
        onChange={(event) => {
          const chosen = options[event.target.selectedIndex];
          if (chosen) onChange?.(chosen[0]);
        }}
        {...select}
      >
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

type CheckboxProps = Pick<Labelled, 'label'> & ComponentProps<'input'>;

export function Checkbox({ label, ...input }: CheckboxProps) {
  return (
    <label className="checkbox">
      <input type="checkbox" {...input} />
      {label}
    </label>
  );
}

export function Radio(props: CheckboxProps) {
  return <Checkbox type="radio" {...props} />;
}

interface TabsProps<T> {
  label: string;
  options: readonly Option<T>[];
  value: T;
  onChange: (value: T) => void;
}

/** A row of buttons, of which one is selected. */
export function Tabs<T extends string>({ label, options, value, onChange }: TabsProps<T>) {
  return (
    <div className="tabs" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}
