import './segments.css';

interface Props<Value> {
  label: string;
  value: Value | undefined;
  options: [value: Value, text: string][];
  onPick: NoInfer<(value: Value) => void>;
}

/** One choice among a few words, all in view. */
export function Segments<Value extends string>({ label, value, options, onPick }: Props<Value>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onPick(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}
