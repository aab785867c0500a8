import type { Source } from '../../core/diagnostic.js';
import { captionsOf } from '../../matrices/captions.js';
import { readScript } from '../../matrices/matlab/script.js';
import { rolesOf } from '../../matrices/roles.js';
import type { RoleCell, RoleMatrices } from '../../matrices/write-tables.js';
import { section, table, titled, type Block, type Text } from '../document.js';
import { termBox } from '../formula/names.js';
import { word } from '../math/box.js';

function cellOf(cell: RoleCell): Text {
  if (typeof cell === 'object') return [word(cell.node, 'keyword')];
  return typeof cell === 'number' ? [termBox(cell)] : cell === '' ? [] : [cell];
}

/** The role matrices of a network, as the papers on such models print them. */
export function matrixBlocks({ notes, tables, keys }: RoleMatrices, source: Source): Block[] {
  const script = readScript(source);
  const captions = keys > 1 ? [] : captionsOf(script, rolesOf(script, source.name, []));
  const names = captions.flatMap((caption, i) => (caption ? [{ cells: [[`X${i + 1}`], [caption]] }] : []));
  const matrices = tables.flatMap(({ title, headings, rows }) => {
    const columns = headings.map((heading, i) => ({ title: [heading], isNumeric: i >= keys }));
    return section(title, 2, table({ keys, columns, rows: rows.map((cells) => ({ cells: cells.map(cellOf) })) }));
  });
  return [
    { kind: 'paragraph', text: [notes.join(' ')] },
    ...table({ columns: titled('State', 'Name'), rows: names }),
    ...matrices,
  ];
}
