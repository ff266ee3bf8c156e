// The baseline: it parses a JSON body and answers. Plain JavaScript, as loading the type stripper would slow it.
import { createServer } from 'node:http';

const server = createServer((request, response) => {
  const chunks = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', () => {
    if (chunks.length) JSON.parse(Buffer.concat(chunks).toString());
    response.setHeader('Content-Type', 'application/json');
    response.end(JSON.stringify({ ok: true }));
  });
});
server.listen(0, '127.0.0.1', () => console.log(`http://localhost:${server.address().port}`));
