import { modelId } from '../../shared/jobs/api.ts';
import type { Profile } from '../../shared/jobs/profile.ts';
import { Refusal } from '../../shared/refusal.ts';
import { label } from '../../shared/text.ts';
import type { Profiles } from '../jobs/profiles.ts';

export function viewModel({ name, worker }: Profile) {
  return { id: modelId(name), object: 'model', created: Math.floor(performance.timeOrigin / 1000), owned_by: worker };
}

export function profileFor(profiles: Profiles, model: string): Profile {
  const profile = profiles.all.find(({ name }) => modelId(name) === model);
  if (profile) return profile;
  const hint = `The models are ${profiles.all.map(({ name }) => modelId(name)).join(', ')}.`;
  throw new Refusal('PROFILE_NOT_FOUND', `There is no model "${label(model, 80)}".`, hint);
}
