import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createMessageConnection } from 'vscode-languageserver/node';

/** Starts `leadsto lsp --stdio` as an editor does. `command` is the path of the built leadsto.cjs. */
export async function connect(command, initialize = {}) {
  const child = spawn(process.execPath, [command, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(child.stdout, child.stdin);
  const [waiting, versions] = [new Set(), new Map()];
  connection.onNotification('textDocument/publishDiagnostics', (published) =>
    waiting.forEach((each) => each(published)),
  );
  connection.listen();
  const { capabilities } = await connection.sendRequest('initialize', {
    processId: null,
    capabilities: {},
    ...initialize,
  });
  await connection.sendNotification('initialized', {});
  const notify = (method, params) => connection.sendNotification(`textDocument/${method}`, params);

  /** The next diagnostics that pass a test, for the text as it now stands. */
  const diagnostics = (uri, test = () => true) =>
    new Promise((resolve) => {
      const listener = (published) => {
        if (published.uri !== uri || published.version !== versions.get(uri) || !test(published.diagnostics)) return;
        waiting.delete(listener);
        resolve(published.diagnostics);
      };
      waiting.add(listener);
    });

  return {
    child,
    capabilities,
    diagnostics,
    open(uri, text, languageId = 'leadsto') {
      versions.set(uri, 1);
      void notify('didOpen', { textDocument: { uri, languageId, version: 1, text } });
      return diagnostics(uri);
    },
    /** Without a range, the text is the whole. */
    change(uri, text, range) {
      versions.set(uri, versions.get(uri) + 1);
      void notify('didChange', {
        textDocument: { uri, version: versions.get(uri) },
        contentChanges: [{ text, range }],
      });
      return diagnostics(uri);
    },
    close(uri) {
      versions.delete(uri);
      void notify('didClose', { textDocument: { uri } });
      return diagnostics(uri);
    },
    ask: (method, uri, [line, character] = [0, 0], more = {}) =>
      connection.sendRequest(`textDocument/${method}`, {
        textDocument: { uri },
        position: { line, character },
        ...more,
      }),
    async stop() {
      await connection.sendRequest('shutdown');
      void connection.sendNotification('exit');
      const [status] = await once(child, 'exit');
      connection.dispose();
      return status;
    },
  };
}
