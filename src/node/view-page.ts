import { readFileSync } from 'node:fs';
import type { PageData } from '../library/page-data.js';
import { builtPath } from './assets.js';

/** The engine compiles rules to functions, hence `unsafe-eval`. The page can fetch nothing but from its own server. */
function policy({ served }: PageData): string {
  const rules = [
    "default-src 'none'",
    "script-src 'unsafe-inline' 'unsafe-eval' blob:",
    "style-src 'unsafe-inline'",
    'img-src data: blob:',
    'font-src data:',
  ];
  return [...rules, ...(served ? ["connect-src 'self'"] : [])].join('; ');
}

function built(name: string): string {
  return readFileSync(builtPath(`viewer/${name}`), 'utf8');
}

/** Without a `<`, no text can end the element or open a comment. */
function embed(id: string, value: unknown): string {
  return `<script type="application/json" id="${id}">${JSON.stringify(value).replaceAll('<', '\\u003c')}</script>`;
}

function embedData(data: PageData): string {
  const elements: string[] = [];
  const place = (piece: string): number => elements.push(`<script type="application/gzip">${piece}</script>\n`) - 1;
  const files = data.files.map((file) => ({ ...file, pieces: file.pieces.map(place) }));
  return elements.join('') + embed('data', { ...data, files } satisfies PageData<number>);
}

/** The viewer and its data, as one HTML file. The data comes last, so that the worker starts while it is being read. */
export function viewerPage(data: PageData): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy(data)}">
<title>leadsto</title>
<link rel="icon" href="data:,">
<style id="fonts">${built('fonts.css')}</style>
<style>${built('page.css')}${built('panels.css')}</style>
</head>
<body>
<noscript>This page needs JavaScript. Save it, and open it in a browser.</noscript>
${embed('worker', built('worker.js'))}
<script>${built('main.js').replaceAll('<!--', '\\x3c!--')}</script>
${embedData(data)}
</body>
</html>
`;
}
