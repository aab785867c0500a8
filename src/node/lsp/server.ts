import * as lsp from 'vscode-languageserver/node';
import { LeadstoError } from '../../core/diagnostic.js';
import { LanguageService } from '../../library/language-service.js';
import { version } from '../assets.js';
import { Checker } from './checker.js';
import { Documents } from './documents.js';
import { formatHover } from './markdown.js';
import {
  toCodeActions,
  toCompletionItems,
  TOKEN_LEGEND,
  toSemanticTokens,
  toSymbol,
  toWorkspaceEdit,
} from './protocol.js';

const CAPABILITIES: lsp.ServerCapabilities = {
  textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  completionProvider: { triggerCharacters: ['"', "'", '|', '('] },
  signatureHelpProvider: { triggerCharacters: ['(', '[', ','] },
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  documentSymbolProvider: true,
  semanticTokensProvider: { legend: TOKEN_LEGEND, full: true },
  renameProvider: { prepareProvider: true },
  codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

/** Answers an editor, until it says to exit or goes away. Either ends the process. */
export function serveEditor(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = lsp.createConnection(input, output);
  const documents = new Documents();
  const service = new LanguageService(documents);
  const checker = new Checker(connection, documents, service);
  const refresh = (): void => {
    documents.forgetList();
    checker.schedule();
  };
  let client: lsp.InitializeParams | undefined;

  connection.onInitialize((params) => {
    client = params;
    documents.folders = params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []);
    return { capabilities: CAPABILITIES, serverInfo: { name: 'leadsto', version: version() } };
  });
  connection.onInitialized(() => {
    const { workspace } = client!.capabilities;
    if (workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      const watchers = [{ globPattern: '**/*.{leadsto,scream,m,csv,tsv,xlsx}' }];
      connection.client.register(lsp.DidChangeWatchedFilesNotification.type, { watchers }).catch(() => {});
    }
    if (!workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      const kept = documents.folders.filter((folder) => !removed.some(({ uri }) => uri === folder));
      documents.folders = [...kept, ...added.map(({ uri }) => uri)];
      refresh();
    });
  });
  connection.onDidChangeWatchedFiles(refresh);
  documents.open.onDidOpen(refresh);
  documents.open.onDidSave(refresh);
  documents.open.onDidClose(({ document: { uri } }) => {
    checker.forget(uri);
    refresh();
  });
  documents.open.onDidChangeContent(({ document }) => checker.schedule(document.uri));
  connection.onCodeAction(({ textDocument: { uri }, range, context }) => {
    const document = documents.open.get(uri);
    const isWanted = context?.only?.some((kind) => kind === '' || kind === lsp.CodeActionKind.QuickFix) ?? true;
    return document && isWanted ? toCodeActions(checker.problemsOf(document).problems, range, documents) : [];
  });
  answerRequests(connection, documents, service, () => client!);
  documents.open.listen(connection);
  connection.listen();
}

function answerRequests(
  connection: lsp.Connection,
  documents: Documents,
  service: LanguageService,
  client: () => lsp.InitializeParams,
): void {
  const at =
    <Params extends { textDocument: lsp.TextDocumentIdentifier; position?: lsp.Position }, Result>(
      answer: (file: string, offset: number, params: Params) => Result | undefined,
    ) =>
    (params: Params): Result | null => {
      const document = documents.open.get(params.textDocument.uri);
      if (!document) return null;
      try {
        return (
          answer(documents.nameOf(document), params.position ? document.offsetAt(params.position) : 0, params) ?? null
        );
      } catch (thrown) {
        if (!(thrown instanceof LeadstoError)) throw thrown;
        throw new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, thrown.diagnostics[0].message);
      }
    };

  connection.onHover(
    at((file, offset) => {
      const { capabilities, initializationOptions } = client();
      const kind = capabilities.textDocument?.hover?.contentFormat?.[0] ?? 'plaintext';
      const uriOf = initializationOptions?.linksInHover ? (name: string) => documents.uriOf(name) : undefined;
      const hover = service.hover(file, offset);
      const value = hover && formatHover(hover, kind === 'markdown', uriOf);
      return hover && { contents: { kind, value: value! }, range: documents.rangeOf(hover.span) };
    }),
  );
  connection.onCompletion(
    at((file, offset) => {
      const completions = service.complete(file, offset);
      return completions ? toCompletionItems(completions, documents) : [];
    }),
  );
  connection.onSignatureHelp(
    at((file, offset) => {
      const found = service.signature(file, offset);
      if (!found) return undefined;
      const parameters = found.arguments.map(([from, to]) => lsp.ParameterInformation.create([from, to]));
      const signatures = [{ label: found.label, documentation: found.comment || undefined, parameters }];
      return { signatures, activeSignature: 0, activeParameter: found.active };
    }),
  );
  connection.onDefinition(
    at((file, offset) => service.definitions(file, offset).map((span) => documents.locationOf(span))),
  );
  connection.onReferences(
    at((file, offset, { context }) => {
      documents.forgetList();
      const found = service.references(file, offset);
      const wanted = found.filter(({ role }) => context?.includeDeclaration !== false || role !== 'declares');
      return wanted.map(({ span }) => documents.locationOf(span));
    }),
  );
  connection.onDocumentHighlight(
    at((file, offset) =>
      service.references(file, offset, { inFile: true }).map(({ span, role }) => ({
        range: documents.rangeOf(span),
        kind: lsp.DocumentHighlightKind[({ declares: 'Text', produces: 'Write', reads: 'Read' } as const)[role]],
      })),
    ),
  );
  connection.onDocumentSymbol(at((file) => service.outline(file).map((item) => toSymbol(item, documents))));
  connection.languages.semanticTokens.on(
    (params) => at((file) => toSemanticTokens(service.words(file), documents))(params) ?? { data: [] },
  );
  connection.onPrepareRename(at((file, offset) => documents.rangeOf(service.nameToRename(file, offset))));
  connection.onRenameRequest(
    at((file, offset, { newName }) => {
      documents.forgetList();
      return toWorkspaceEdit(service.rename(file, offset, newName), documents);
    }),
  );
}
