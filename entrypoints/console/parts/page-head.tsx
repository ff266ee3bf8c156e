import type { ComponentChildren } from 'preact';

export function PageHead({ title, about, children }: { title: string; about: string; children?: ComponentChildren }) {
  return (
    <header class="page-head">
      <div>
        <h1>{title}</h1>
        <p class="muted">{about}</p>
      </div>
      {children}
    </header>
  );
}
