// Truth values on a grid: Conway's Life as a model, and written by hand. `node life.mjs` prints the right result.
import { pathToFileURL } from 'node:url';

export const LIFE = `sort Index = 0 to 99
time 0 to 2000 step 1

state alive(Index, Index), done, result: real

given forall X: Index, Y: Index where (X * 7 + Y * Y * 13 + X * Y) mod 11 < 4: alive(X, Y) initially
given done from 1999

function around(x, y) =
  count(DX: -1 to 1, DY: -1 to 1 where not (DX = 0 and DY = 0) and alive((x + DX) mod 100, (y + DY) mod 100))

rule survive: alive(X, Y) and N = around(X, Y) and (N = 2 or N = 3) ->> alive(X, Y)
rule birth for X: Index, Y: Index: not alive(X, Y) and around(X, Y) = 3 ->> alive(X, Y)

define result = count(X, Y where alive(X, Y)): done
`;

function life() {
  let [alive, next] = [new Uint8Array(10_000), new Uint8Array(10_000)];
  for (let x = 0; x < 100; x++)
    for (let y = 0; y < 100; y++) alive[x * 100 + y] = Number((x * 7 + y * y * 13 + x * y) % 11 < 4);
  for (let t = 0; t < 1999; t++) {
    for (let x = 0; x < 100; x++) {
      for (let y = 0; y < 100; y++) {
        let around = -alive[x * 100 + y];
        for (let i = 99; i <= 101; i++)
          for (let j = 99; j <= 101; j++) around += alive[((x + i) % 100) * 100 + ((y + j) % 100)];
        next[x * 100 + y] = Number(around === 3 || (around === 2 && alive[x * 100 + y] === 1));
      }
    }
    [alive, next] = [next, alive];
  }
  return alive.reduce((sum, cell) => sum + cell, 0);
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) console.log(life());
