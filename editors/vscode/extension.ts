import { existsSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import * as vscode from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';

const LANGUAGES = ['leadsto', 'leadsto-classic', 'scream'];
/** The editor's own program then acts as Node, so that none has to be installed. */
const AS_NODE = { ELECTRON_RUN_AS_NODE: '1' };

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const program = (): string => programOf(context);
  context.subscriptions.push(
    ...['run', 'check', 'view'].map((command) =>
      vscode.commands.registerCommand(`leadsto.${command}`, (uri?: vscode.Uri) => perform(program(), command, uri)),
    ),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('leadsto.path') && startServer(program()),
    ),
  );
  await startServer(program());
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

function programOf(context: vscode.ExtensionContext): string {
  const setting = vscode.workspace.getConfiguration('leadsto').get<string>('path');
  const chosen = setting && resolve(vscode.workspace.workspaceFolders?.[0].uri.fsPath ?? '', setting);
  if (chosen && existsSync(chosen)) return chosen;
  if (chosen) void vscode.window.showWarningMessage(`leadsto.path names no file, so the extension's own copy is used.`);
  return context.asAbsolutePath('leadsto/dist/leadsto.cjs');
}

async function startServer(program: string): Promise<void> {
  await deactivate();
  const options = { env: { ...process.env, ...AS_NODE } };
  client = new LanguageClient(
    'leadsto',
    'LEADSTO',
    { command: process.execPath, args: [program, 'lsp'], transport: TransportKind.stdio, options },
    {
      documentSelector: LANGUAGES.flatMap((language) => ['file', 'untitled'].map((scheme) => ({ language, scheme }))),
      initializationOptions: { linksInHover: true },
    },
  );
  await client.start();
}

/** In a terminal, and without a shell, so that a file's name stays a name. */
async function perform(program: string, command: string, given?: vscode.Uri): Promise<void> {
  const uri = given ?? vscode.window.activeTextEditor?.document.uri;
  const kind = uri?.scheme === 'file' ? extname(uri.fsPath).toLowerCase() : '';
  if (!uri || !['.leadsto', '.lt', '.fm', '.m'].includes(kind))
    return void vscode.window.showInformationMessage('Open a saved .leadsto, .lt or .fm file first.');
  await vscode.workspace.saveAll(false);
  const traces = command === 'check' ? await tracesToCheck(uri, kind) : [];
  if (!traces) return;
  const name = basename(uri.fsPath);
  const args = [program, command, name.startsWith('-') ? uri.fsPath : name, ...traces];
  const execution = new vscode.ProcessExecution(process.execPath, args, { cwd: dirname(uri.fsPath), env: AS_NODE });
  const definition = { type: 'leadsto', command, file: uri.fsPath };
  const task = new vscode.Task(definition, vscode.TaskScope.Workspace, `${command} ${name}`, 'leadsto', execution);
  task.presentationOptions = { clear: true, echo: false, showReuseMessage: false };
  await vscode.tasks.executeTask(task);
}

/** A model is checked on a run of its own. Properties alone need traces. */
async function tracesToCheck(uri: vscode.Uri, kind: string): Promise<string[] | undefined> {
  const text = (await vscode.workspace.openTextDocument(uri)).getText();
  if (kind === '.leadsto' ? /^\s*(use|rule|given|define)\b/m.test(text) : kind !== '.fm') return ['--run'];
  const picked = await vscode.window.showOpenDialog({
    title: 'The traces to check',
    defaultUri: vscode.Uri.joinPath(uri, '..'),
    canSelectMany: true,
    filters: { Traces: ['jsonl', 'csv', 'tsv', 'tr', 'xlsx'] },
  });
  return picked?.map(({ fsPath }) => fsPath);
}
