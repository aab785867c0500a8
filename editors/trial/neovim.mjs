// Drives Neovim in tmux, with the init.lua of the manual. See .ci/editors.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { ROOT } from '../../src/build/project.mjs';

const [project, shots] = process.argv.slice(2);
const home = dirname(project);
mkdirSync(join(home, 'bin'));
symlinkSync(join(ROOT, 'dist/leadsto.cjs'), join(home, 'bin/leadsto'));
writeFileSync(join(home, 'init.lua'), /```lua\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/editors.md'), 'utf8'))[1]);

const env = { ...process.env, HOME: home, LANG: 'C.UTF-8', PATH: join(home, 'bin') + delimiter + process.env.PATH };
const tmux = (...args) => execFileSync('tmux', ['-u', '-S', join(home, 'tmux'), ...args], { env, encoding: 'utf8' });
const keys = (...list) => tmux('send-keys', ...list);

async function see(name, test) {
  for (const limit = Date.now() + 60_000; !test(tmux('capture-pane', '-p')); await pause(200))
    if (Date.now() > limit) throw new Error(`Neovim never showed: ${name}\n${tmux('capture-pane', '-p')}`);
  writeFileSync(join(shots, `neovim-${name}.ansi`), tmux('capture-pane', '-p', '-e'));
  console.log(`ok: Neovim, ${name}`);
}

const nvim = ['nvim', '-n', '-u', join(home, 'init.lua'), '+set termguicolors', '+/helth', 'units.leadsto'];
tmux('new-session', '-d', '-x', '130', '-y', '40', '-c', project, ...nvim);
try {
  await see('underlined', (screen) => /helth.*Did you mean health\?/.test(screen));
  keys('F4');
  await see('fixed', (screen) => screen.includes('define down(U): health(U) = 0') && !screen.includes('Did you'));
  keys('0fh', 'K');
  await see('hover', (screen) => screen.includes('Produced by') && screen.includes('rule exposure'));
  keys('o', 'given trained(', 'C-x', 'C-o');
  await see('completion', (screen) => /hazmat\s.*in Service/.test(screen));
  keys('C-e', 'Escape');
  await pause(500);
  keys('u');
  await see('undone', (screen) => !/^E |given trained\($/m.test(screen));
  // Ctrl+] gives up after a second, which a busy machine may need.
  keys('/cloud(X', 'Enter', ':lua vim.lsp.buf.definition()', 'Enter');
  await see('definition', (screen) => screen.includes('city.leadsto'));
  keys('grn');
  await see('prompt', (screen) => screen.includes('New Name'));
  keys('C-u', 'plume', 'Enter');
  await see('renamed', (screen) => /state.*plume\(/.test(screen));
  keys(':wall', 'Enter', 'Enter', ':echo "all" "saved"', 'Enter');
  await see('saved', (screen) => screen.includes('all saved'));
  if (!readFileSync(join(project, 'minds.leadsto'), 'utf8').includes('plume(X, Y)')) throw new Error('Not renamed.');
} finally {
  tmux('kill-server');
}
