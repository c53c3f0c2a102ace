use crate::{CALLERS, DEF, REFS, check};

#[test]
fn packages_follow_exports_paths_and_barrels() {
    check(
        DEF,
        r##"
--- base.json
{ "compilerOptions": { "baseUrl": ".", "paths": { "@app/*": ["app/src/*"], }, } } // with a comment
--- app/tsconfig.json
{ "extends": "../base.json" }
--- app/package.json
{ "imports": { "#lid": "./src/lid.ts" } }
--- stove/package.json
{ "name": "@tea/stove", "exports": { ".": { "import": "./dist/esm/index.js" }, "./parts/*": "./dist/parts/*.js" } }
--- stove/src/index.ts
export { default as light } from "./parts/flame.js";
export * as parts from "./parts/flame";
--- stove/src/parts/flame.ts
export default function «light»ignite() {}
export const «size»size = 1;
--- app/src/lid.ts
export class «lid»Lid {}
--- app/src/main.ts
import { «light?»light, parts } from "@tea/stove";
import { «size?»size } from "@tea/stove/parts/flame";
import { «lid?»Lid } from "@app/lid";
import { Lid as Other } from "#lid";
import { «outside?»ignite } from "elsewhere";
parts.«size?»size, new «lid?»Other();"##,
    );
}

#[test]
fn an_import_that_cannot_be_followed_is_not_outside() {
    check(DEF, "\n--- a.ts\nexport function «x~»boil() {}\n--- b.ts\nimport { boil } from './made';\n«x?»boil();");
    let broken = "\n--- package.json\n{ \"name\": \n--- a.ts\nexport function «x? x»boil() {}\n--- b.ts\nimport { «x~»boil } from 'tea';";
    check(REFS, broken);
}

#[test]
fn conditions_narrow_a_union() {
    check(
        DEF,
        r#"
--- a.ts
enum Sort { Cup, Mug }
interface Pot { kind: "pot"; «pot»size: number }
interface Pan { kind: "pan"; «pan»size: number }
interface Cup { sort: Sort.Cup; «cup»size: number }
interface Mug { sort: Sort.Mug; «mug»size: number }
declare function isPot(it: unknown): it is Pot;
function f(it: Pot | Pan, other: Cup | Mug) {
    isPot(it) && it.«pot?»size;
    switch (it.kind) { case "pan": return it.«pan?»size; }
    if (other.sort === Sort.Cup) return other.«cup?»size;
    other.«mug?»size;
}"#,
    );
}

#[test]
fn literals_and_callbacks_take_their_types_from_their_place() {
    check(
        DEF,
        r#"
--- a.tsx
interface Pot { kind: "pot"; «pot»size: number }
interface Pan { kind: "pan"; «pan»size: number }
type Ware = Pot | Pan;
type Visitor = { [K in Ware["kind"]]?: (it: Extract<Ware, { kind: K }>) => void } & { [k: `${string}|${string}`]: any };
const wares: Ware[] = [{ kind: "pan", «pan?»size: 1 }];
const visitor: Visitor = { pot(it) { it.«pot?»size } };
async function f(pots: Promise<Map<string, Pot>>) {
    [...(await pots).values()].map(it => ({ inner: it })).forEach(({ inner }) => inner.«pot?»size);
}
const Shown = (props: Pick<Pot, "size">) => <Shown «pot?»size={props.«pot?»size} />;
class Base { «field»size = 1; static lid = 1 }
interface Base extends Mixin {}
interface Mixin { «mixed»lid: number }
class Sub extends Base { f() { this.«field?»size = 2; this.«mixed?»lid } }
const mixin = (parent: typeof Base) => class extends parent { g() { super.«field?»size } };"#,
    );
}

#[test]
fn mapped_and_indexed_types_keep_their_members() {
    check(
        DEF,
        r#"
--- a.ts
declare function wrap<T>(all: T): { [K in keyof T]: () => T[K] };
const all = { ...wrap({ «pot»pot: 1 }), ...wrap({ «pan»pan: 2 }) };
all.«pot?»pot, all.«pan?»pan;
interface Lid { «size»size: number }
interface Box<T> { get: typeof get; item: T }
declare function get<T extends object, K extends keyof T>(this: Box<T>, key: K): Box<T[K]>;
declare function get(key: string): unknown;
declare const box: Box<{ lid: Lid }>;
box.get("lid").item.«size?»size;
class Emitter<T, U = void> { fire(first: T, second: U) {} }
new Emitter<Lid>().fire({ «size?»size: 1 });"#,
    );
}

#[test]
fn namespaces_merge_across_scripts() {
    check(
        DEF,
        "
--- lib/built.d.ts
declare namespace tea { function boil(): Pot; interface Pot { size: number } }
--- src/a/potTests.ts
namespace tea { export function «boil»boil(): Pot {} export interface Pot { «size»size: number } }
--- src/b/more.ts
namespace tea { export interface Pot { «lid»lid: number } }
namespace tea.cups { «boil?»boil().«size?»size, tea.boil().«lid?»lid }",
    );
}

#[test]
fn a_shorthand_key_passes_a_function_on() {
    check(
        REFS,
        "\n--- a.ts\nfunction «x? x»boil() {}\nconst all = { «x»boil };\nall.«x»boil();\nconst other = { boil: 1 };",
    );
}

#[test]
fn vendored_code_is_not_guessed() {
    check(
        DEF,
        "
--- node_modules/a/index.js
class A { simmer() {} }
--- b.min.js
class B { simmer() {} }
--- c.js
class C { «x~»simmer() {} }
function f(it) { it.«x?»simmer() }",
    );
}

#[test]
fn members_added_to_a_library_type() {
    check(
        DEF,
        "
--- globals.d.ts
interface Window { «flag»flag: boolean }
--- a.js
Array.prototype.«sum»total = function () {};
--- b.ts
export const all = [window.«flag?»flag, [1].«sum?»total()];",
    );
}

#[test]
fn a_dependency_may_be_a_folder() {
    check(
        DEF,
        r#"
--- app/package.json
{ "dependencies": { "stove": "file:../heat" } }
--- heat/package.json
{ "name": "other", "main": "index.js" }
--- heat/index.js
export function «x»light() {}
--- app/a.js
import { light } from 'stove';
«x?»light();"#,
    );
}

#[test]
fn a_function_is_called_through_call_and_apply() {
    check(CALLERS, "\n--- a.ts\nfunction «x?»boil() {}\n«x»boil.call(1); «x»boil!(); (0, «x»boil)(); boil.name;");
}
