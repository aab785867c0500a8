import type { Command } from 'commander';
import { withExamples } from '../flags.js';
import { inform } from '../output.js';

export default function define(command: Command): void {
  command
    .description('serve an editor, such as VS Code or Neovim, by the Language Server Protocol')
    .option('--stdio', 'talk through standard input and output, which is the default')
    .option('--clientProcessId <id>', "end when the editor's process does")
    .action(serve);
  withExamples(command, ['leadsto lsp --stdio']);
}

async function serve(): Promise<void> {
  if (process.stdin.isTTY)
    inform('This waits for an editor, which starts it by itself: see docs/editors.md. Ctrl-C ends it.');
  const { serveEditor } = await import('../../node/lsp/server.js');
  serveEditor(process.stdin, process.stdout);
}
