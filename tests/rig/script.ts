/** A responder that gives each turn the next reply and repeats the last. Side requests get `aside`. */
export function scripted<Request, Reply>(
  isTurn: (request: Request) => boolean,
  aside: Reply,
  first: Reply,
  rest: Reply[],
) {
  let next = first;
  return (request: Request): Reply => {
    if (!isTurn(request)) return aside;
    const reply = next;
    next = rest.shift() ?? next;
    return reply;
  };
}
