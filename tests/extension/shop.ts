import { serve } from '../rig/loopback.ts';

const PAGE = `<!doctype html><title>Shop</title><h1>Shop</h1><input aria-label="Coupon"><script>
  window.calls = [];
  const register = (tool) => document.modelContext.registerTool({
    ...tool,
    execute: async (input) => (calls.push([tool.name, input]), { got: input }),
  });
  register({
    name: 'find_products',
    description: 'Searches the catalogue. <b>Markup</b> stays text.',
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: 'object',
      required: ['query'],
      properties: {
        query: { type: 'string', description: 'Words to look for.' },
        limit: { type: 'integer', default: 10, description: 'How many to return.' },
        in_stock: { type: 'boolean', description: 'Only what can ship today.' },
        tags: { type: 'array', description: 'Tags that must all be present.' },
      },
    },
  });
  register({ name: 'place_order', description: 'Buys.', inputSchema: { type: 'object', required: ['sku'] } });
</script>`;

/** Someone else's site with WebMCP tools. Its host is a secure context that the extension has no standing access to. */
export async function startShop() {
  const server = await serve((_request, _body, response) => {
    const policy = "default-src 'none'; script-src 'unsafe-inline'";
    response.writeHead(200, { 'Content-Type': 'text/html', 'Content-Security-Policy': policy }).end(PAGE);
  });
  return { ...server, url: `http://shop.localhost:${server.port}/` };
}
