import type { Component, Flow } from './model.ts';

export type Tone = 'neutral' | 'good' | 'warning' | 'bad';
export type Unit = 'usd' | 'tokens' | 'count';

/** Null is a cost that has no price. It is never drawn as zero. */
export type Amount = number | null;

export interface Stat {
  label: string;
  value: Amount;
  unit: Unit;
  /** Draws a meter. */
  cap?: number;
  note?: string;
  tone?: Tone;
}

export interface Column {
  title: string;
  /** Without one, its cells are text. */
  unit?: Unit | 'time';
}

export interface Row {
  id: string;
  cells: (string | Amount)[];
  /** Colours the first cell. */
  tone?: Tone;
  /** What the person can say about this row. Each is a line for the chat. */
  replies?: { label: string; say: string }[];
}

export type MapNode = Pick<Component, 'id' | 'name' | 'summary' | 'level' | 'parent' | 'status' | 'files' | 'uses'>;

interface Chart {
  unit: Unit;
  /** The names of the stacked parts. Each point has one value for each. */
  series: string[];
  points: { label: string; values: Amount[] }[];
}

/** All that the viewscreen can draw. Every string in it is shown as text. */
export type Widget = { title: string } & (
  | { kind: 'stats'; stats: Stat[] }
  | { kind: 'table'; columns: Column[]; rows: Row[]; total: number; empty: string }
  | ({ kind: 'bars' } & Chart)
  // Its labels are consecutive days or months, in ISO form.
  | ({ kind: 'time_series' } & Chart)
  | { kind: 'map'; nodes: MapNode[]; show: 'vision' | 'today' }
  | { kind: 'flow'; nodes: MapNode[]; steps: Flow['steps'] }
);

export interface View {
  title: string;
  filters: string[];
  widgets: Widget[];
  /** POST /relay/api/deck/view takes this, and draws the view again from today's data. */
  plan: unknown;
}

/** POST /relay/api/deck/chat */
export interface Reply {
  messages: string[];
  view?: View;
  /** A pending action. */
  approval?: { action_id: string };
}

/** An entry of GET /relay/api/deck/chat, oldest first. */
export interface Turn extends Omit<Reply, 'view'> {
  id: number;
  at: string;
  text: string;
  view?: Pick<View, 'title' | 'plan'>;
}
