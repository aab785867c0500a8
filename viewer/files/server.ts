import type { Requests } from '../../src/library/page-data.js';

/** Asks the command that serves the page to do something. It throws the reason for a refusal. */
export async function request<Name extends keyof Requests>(name: Name, body: Requests[Name]): Promise<void> {
  const options = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(name, options).catch(() => undefined);
  if (!response?.ok) throw new Error('The command that serves this page has stopped.');
  const { refusal } = await response.json();
  if (refusal !== undefined) throw new Error(refusal);
}
