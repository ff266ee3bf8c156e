import { signal } from '@preact/signals';
import { type PerUserInput, perUserCost, perUserInput } from '../../../shared/costs/per-user.ts';
import type { PriceList } from '../../../shared/costs/prices.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { ChoiceField } from '../parts/form-fields.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Panel } from '../parts/panel.tsx';
import { relay } from '../relay/client.ts';
import { perSignIn, useLive } from '../relay/live.ts';
import { WidgetList } from '../widgets/widget-list.tsx';
import { perUserWidgets } from './per-user-widgets.ts';

const LABELS: Record<keyof PerUserInput, string> = {
  users: 'Users',
  requests_per_user: 'Requests per user',
  input_tokens: 'Input tokens a request',
  output_tokens: 'Output tokens a request',
  cached_share: 'Read from cache, %',
  cache_write_share: 'Written to cache, %',
  batch_share: 'Sent in batches, %',
  fixed_usd: 'Fixed costs, $',
  price_per_user_usd: 'Price per user, $',
};

const scaleOf = (name: string) => (name.endsWith('_share') ? 100 : 1);

const theForm = perSignIn(() => ({
  model: signal(''),
  typed: signal(
    Object.fromEntries(
      Object.entries(perUserInput.parse({})).map(([name, value]) => [name, `${value * scaleOf(name)}`]),
    ),
  ),
}));

function Calculator({ prices, prices_of }: PriceList) {
  const { model, typed } = theForm();
  const models = Object.keys(prices);
  const chosen = model.value || (models.find((name) => name.includes('sonnet')) ?? models[0] ?? '');
  const price = prices[chosen];
  const numbers = Object.entries(typed.value).map(([name, text]) => [name, Number.parseFloat(text) / scaleOf(name)]);
  const { data: use, error } = perUserInput.safeParse(Object.fromEntries(numbers));
  const cost = use && price && perUserCost(use, price);

  function faultOf(name: string): string | undefined {
    const issue = error?.issues.find(({ path }) => path[0] === name);
    if (issue?.code === 'invalid_type') return name === 'users' ? 'Give a whole number' : 'Give a number';
    return issue && issue.code !== 'custom' && scaleOf(name) > 1 ? 'Give 0 to 100' : issue?.message;
  }

  return (
    <div class="per-user">
      <Panel title="A month's use">
        <ChoiceField
          label="Model"
          value={chosen}
          options={models.map((name) => [name, name])}
          hint={`At the list prices of ${prices_of}.`}
          onPick={(name) => {
            model.value = name;
          }}
        />
        <div class="per-user-fields">
          {Object.entries(LABELS).map(([name, label]) => (
            <label key={name} class="field">
              <span>{label}</span>
              <input
                type="number"
                name={name}
                min={0}
                step="any"
                value={typed.value[name]}
                aria-invalid={Boolean(faultOf(name))}
                onInput={(event) => {
                  typed.value = { ...typed.value, [name]: event.currentTarget.value };
                }}
              />
              {faultOf(name) && <small role="alert">{faultOf(name)}</small>}
            </label>
          ))}
        </div>
      </Panel>
      <div class="stack">
        {cost?.notes.map((note) => (
          <Notice key={note}>{note}</Notice>
        ))}
        {cost ? (
          <WidgetList widgets={perUserWidgets(cost)} />
        ) : (
          <Notice>Correct the marked field to see the cost.</Notice>
        )}
      </div>
    </div>
  );
}

export function PerUser() {
  const listed = useLive(
    () => relay.json<PriceList>('costs/prices'),
    () => false,
  );
  return <Loaded from={listed}>{(list) => <Calculator {...list} />}</Loaded>;
}
