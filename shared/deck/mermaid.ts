import { visible } from '../text.ts';
import { COMPONENT_STATUSES, type Component } from './model.ts';

/** Past either of these, Mermaid draws an error in place of the diagram. */
const MOST_CHARACTERS = 50_000;
const MOST_EDGES = 500;

const STYLES: Record<Component['status'], string> = {
  exists: 'stroke-width:2px',
  planned: 'stroke-dasharray:5 5',
  external: 'opacity:0.6',
};

/** Mermaid reads Markdown, HTML and directives in a label, and obeys "direction LR" anywhere on a line. */
const quoted = (text: string) =>
  `"${visible(text).replace(/[^\p{L}\p{N} ,]|(?<=direction) /gu, (mark) => `#${mark.codePointAt(0)};`)}"`;

/** A flowchart of the map. Undefined for one that is too large to draw. */
export function mermaid(components: Component[]): string | undefined {
  // An id of ours could be one of Mermaid's keywords, such as "end".
  const nodes = new Map(components.map(({ id }, index) => [id, `n${index}`]));

  function drawInside(parent: string | null): string[] {
    return components
      .filter((component) => component.parent === parent)
      .flatMap(({ id, name }) => {
        const [node, inner] = [`${nodes.get(id)}[${quoted(name)}]`, drawInside(id)];
        return inner.length ? [`subgraph ${node}`, ...inner, 'end'] : [node];
      })
      .map((line) => `  ${line}`);
  }

  const edges = components.flatMap(({ id, uses }) =>
    uses.map(({ to, label }) => `  ${nodes.get(id)} -->${label && `|${quoted(label)}|`} ${nodes.get(to)}`),
  );
  const classes = COMPONENT_STATUSES.flatMap((status) => {
    const members = components.filter((component) => component.status === status).map(({ id }) => nodes.get(id));
    return members.length ? [`  classDef ${status} ${STYLES[status]}`, `  class ${members} ${status}`] : [];
  });
  const diagram = ['flowchart LR', ...drawInside(null), ...edges, ...classes].join('\n');
  return diagram.length <= MOST_CHARACTERS && edges.length <= MOST_EDGES ? diagram : undefined;
}
