import {describe, expect, it} from 'vitest';
import {stripWgsl} from '../../scripts/strip-wgsl.js';
import {link} from '../../src/runtimes/gpu/linking/link.ts';

const LIBRARY = `
const ON = true;
const OFF = false;
const EITHER = OFF || ON;
fn never(x: f32) -> bool { return OFF && x > 0.0; }
fn always() -> bool { if (!OFF) { return true; } return effect(); }
fn effect() -> bool { return count() > 0; }
`;

const main = (body: string) => `@compute @workgroup_size(1) fn main() { ${body} }`;
const squeeze = (code: string) => code.replace(/\s/g, '');
const packaged = (code: string) => stripWgsl(`/* wgsl */ \`${code}\``).slice(1, -1);

describe('linking', () => {
  it('keeps what the entry points reach, with directives first', () => {
    const pieces = [
      'struct Used { a: f32 } struct Unused { a: f32 } const SIDE = 8; fn unused() {}',
      '@group(0) @binding(0) var<storage, read_write> kept: array<Used>; var<private> lost: u32;',
      'enable f16; const_assert SIDE > 0;',
      main('kept[0].unused = 1.0;')
    ];
    expect(link([pieces, pieces]).split('\n')).toEqual([
      'enable f16;',
      'struct Used { a: f32 }',
      'const SIDE = 8;',
      '@group(0) @binding(0) var<storage, read_write> kept: array<Used>;',
      'const_assert SIDE > 0;',
      pieces[3]
    ]);
  });

  it('is not misled by comments or by names outside ASCII', () => {
    const source = `fn a() {} /* } /* ; */ // */ fn größe() {} // a() {\n${main('größe(); // a()\n')}`;
    expect(squeeze(link(source))).toBe(squeeze(`fn größe() {} ${main('größe();')}`));
  });

  it('finds a comment right after a product sign', () => {
    const source = ['const A = 1;', main('_ = 2 *// }\n 3 */* ; */ A;')];
    expect(squeeze(link(source))).toBe(squeeze(`const A = 1; ${main('_ = 2 * 3 * A;')}`));
  });

  it('leaves faults for the compiler to report', () => {
    const twice = ['const A = 1;', 'const A = 2;', main('_ = A;'), 'fn open() { if ON {'];
    expect(link(twice)).toBe(twice.join('\n'));
  });

  it.each([
    ['if OFF { a(); } b();', 'b();'],
    ['if EITHER { a(); } else if x { b(); } else { c(); } d();', '{ a(); } d();'],
    ['if OFF { a(); } else if x { b(); } else { c(); }', 'if x { b(); } else { c(); }'],
    ['if x { a(); } else if OFF { b(); } c();', 'if x { a(); } c();'],
    ['if x { a(); } else if ON { return; } c();', 'if x { a(); } else { return; } c();'],
    ['if x { if ON { return; } a(); } b();', 'if x { { return; } } b();'],
    ['if ON { if x { return; } } a();', '{ if x { return; } } a();'],
    ['if ON && (x || OFF) && !(OFF || never(y.z)) { a(); }', 'if (x) { a(); }'],
    ['if x < y && OFF && effect() { a(); }', ''],
    ['if ON { if ON { return; } } a();', '{ { return; } }'],
    ['if OFF { a(); } else { return; } b();', '{ return; }'],
    ['if x { return; } else if ON { return; } a();', 'if x { return; } else { return; }'],
    ['for (; x; ) { if ON { continue; } a(); } b();', 'for (; x; ) { { continue; } } b();'],
    [
      'switch x { default { if ON { break; } a(); } } b();',
      'switch x { default { { break; } } } b();'
    ],
    ['let z = always() || effect();', 'let z = true;'],
    [
      'let z = OFF && x; let w = !z; if w { return; } a();',
      'let z = false; let w = true; { return; }'
    ],
    ['{ let z = OFF; if z { a(); } } if z { b(); }', '{ let z = false; } if z { b(); }'],
    ['if z { a(); } let z = ON;', 'if z { a(); } let z = true;'],
    ['let z = OFF; { let z = x; if z { a(); } }', 'let z = false; { let z = x; if z { a(); } }'],
    [
      'let z = OFF; { var<function> z = x; if z { a(); } }',
      'let z = false; { var<function> z = x; if z { a(); } }'
    ],
    ['for (let z = OFF; x; ) {} if z { a(); }', 'for (let z = false; x; ) {} if z { a(); }'],
    ['loop { if ON { return; } continuing { a(); } }', 'loop { { return; } continuing { a(); } }']
  ])('folds `%s`', (body, folded) => {
    for (const form of [(code: string) => code, packaged])
      expect(squeeze(link([LIBRARY, main(body)].map(form)))).toBe(squeeze(main(folded)));
  });

  it.each([
    'if effect() && OFF { a(); }',
    'if never(next()) { a(); }',
    'if !OFF == x { a(); }',
    'let OFF = x; if OFF { a(); }',
    'if x.OFF { a(); }'
  ])('keeps the meaning of `%s`', body => {
    const linked = squeeze(link([LIBRARY, main(body)])).replace('&&false{', '&&OFF{');
    expect(linked).toContain(squeeze(main(body)));
  });
});
